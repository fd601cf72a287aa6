// Imports a history's earlier turns, then sends each later prompt through the installed hooks, in its own session.
import { randomUUID } from 'node:crypto';
import { utimesSync } from 'node:fs';
import type { MemoryRecord } from '@hive-mind/shim-core/internal';
import type { Sandbox } from '../../testing/sandbox.js';
import { readCommitted, remoteOf } from './clones.js';
import type { Labels, Question, TurnKey } from './labels.js';
import { type Learned, Learning, quotedBy } from './learning.js';
import { Machine } from './machine.js';
import { readTurns, type Session, type Turn } from './turns.js';

export interface ReplayedPrompt {
  key: TurnKey;
  text: string;
  /** What its session was told on starting, if this is the first of its prompts to be replayed. */
  briefing: string;
  injected: string;
}

export interface Replay {
  turns: Turn[];
  prompts: ReplayedPrompt[];
  /** What a new session is told once the history is over. */
  briefing: string;
  questions: (Question & { injected: string })[];
  /** By a learned fact's id. */
  quoted: Map<string, MemoryRecord[]>;
  learned?: Learned;
}

export interface ReplayOptions {
  eagerness?: string;
  /** The folder of the answers to `learn`'s jobs. */
  answers?: string;
}

function importTurns(machine: Machine, turns: Turn[]): void {
  const lastTurns = new Map(turns.map((turn) => [turn.session, turn]));
  for (const { session, end, at } of lastTurns.values()) {
    // Harvest leaves an unanswered last prompt for later, unless its file is old.
    utimesSync(machine.writeTranscript(session, end), new Date(at), new Date(at));
  }
  machine.hiveMind('harvest');
}

function playTurn(machine: Machine, turn: Turn, startsSession: boolean): ReplayedPrompt {
  const { key, session, prompt, replies } = turn;
  const { host } = session;
  machine.checkOut(turn.branch);
  const inSession = { session_id: session.id, transcript_path: machine.writeTranscript(session, turn.start) };
  const inTurn = { ...inSession, [host === 'codex' ? 'turn_id' : 'prompt_id']: turn.id };
  const source = key.endsWith('.1') ? 'startup' : 'resume';

  const briefing = startsSession ? machine.runHooks(host, 'SessionStart', { ...inSession, source }) : '';
  const injected = machine.runHooks(host, 'UserPromptSubmit', { ...inTurn, prompt });
  machine.writeTranscript(session, turn.end);
  if (replies.length > 0)
    machine.runHooks(host, 'Stop', { ...inTurn, last_assistant_message: replies.at(-1) });
  return { key, text: prompt, briefing, injected };
}

export function replay(
  box: Sandbox,
  labels: Labels,
  gitDir: string,
  { eagerness, answers }: ReplayOptions = {},
): Replay {
  const machine = new Machine(box, remoteOf(labels));
  const turns = readTurns(
    Object.entries(labels.sessions).map(([name, path]) => [
      name,
      readCommitted(box, gitDir, labels.commit, path),
    ]),
    machine.cwd,
  );
  const firstJudged = turns.findIndex(({ key }) => key === labels.from);
  if (firstJudged === -1) throw new Error(`${labels.repository} has no turn ${labels.from}.`);

  machine.hiveMind('install', 'claude-code', 'codex');
  // Weeks pass in a minute here, so the mesh would take every session for a live one.
  machine.hiveMind('config', 'set', 'mesh', 'false');
  if (eagerness) machine.hiveMind('config', 'set', 'eagerness', eagerness);
  importTurns(machine, turns.slice(0, firstJudged));

  const learning = answers ? new Learning(machine, answers) : undefined;
  const started = new Set<Session>();
  const prompts = turns.slice(firstJudged).map((turn) => {
    // As in the background: a session is briefed on those before it, and nothing is learned from its future.
    if (!started.has(turn.session)) learning?.catchUp();
    const replayed = playTurn(machine, turn, !started.has(turn.session));
    started.add(turn.session);
    return replayed;
  });

  learning?.catchUp();
  machine.checkOut('main');
  const inNewSession = (event: string, fields: object) =>
    machine.runHooks('claude-code', event, { session_id: randomUUID(), ...fields });
  const briefing = inNewSession('SessionStart', { source: 'startup' });
  const questions = labels.questions.map((question) => ({
    ...question,
    injected: inNewSession('UserPromptSubmit', { prompt_id: randomUUID(), prompt: question.text }),
  }));
  const learned = learning?.totals(Object.keys(labels.sessions).length);
  return { turns, prompts, briefing, questions, learned, quoted: quotedBy(learning ? box.frames() : []) };
}
