// Labelled coding histories, asked through the installed prompt hook.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { ourHooks } from '@hive-mind/installer';
import { table } from '@hive-mind/kit';
import { clip, oneLine } from '@hive-mind/shim-core/internal';
import { host as claudeCode } from '../../packages/claude-code-hooks/src/host.js';
import type { Sandbox } from '../testing/sandbox.js';
import { type Conversation, plant } from './conversations.js';
import { filler } from './filler.js';
import { mean, shareOf } from './share.js';

interface LabelledPrompt {
  text: string;
  kind: string;
  /** The turns that would help. With none, the hook should stay silent. */
  evidence: string[];
  /** The turns whose decision was later reversed. */
  stale: string[];
}

export interface History {
  name: string;
  sessions: { date: string; turns: { id: string; user: string; assistant: string; files?: string[] }[] }[];
  prompts: LabelledPrompt[];
}

export interface Outcome extends LabelledPrompt {
  project: string;
  injected: string[];
  bytes: number;
}

export interface Trial {
  eagerness?: string;
  /** How many later, unrelated messages each project holds beside its history. */
  buriedUnder: number;
}

const EVENT = 'UserPromptSubmit';

export function conversationsOf({ sessions }: History): Conversation[] {
  return sessions.map(({ date, turns }) => ({
    startedAt: Date.parse(date),
    messages: turns.flatMap(({ id: label, user, assistant, files }) => [
      { label, role: 'user', text: user },
      { label, role: 'assistant', text: assistant, files },
    ]),
  }));
}

/** Each prompt opens a session. Capture is off meanwhile, so that no prompt recalls another. */
export function askPromptHook(box: Sandbox, files: string[], { eagerness, buriedUnder }: Trial): Outcome[] {
  const histories = files.flatMap((file) => JSON.parse(readFileSync(file, 'utf8')).projects as History[]);
  const planted = histories.map((history) => ({
    history,
    ...plant(box, history.name, [
      ...conversationsOf(history),
      ...filler(histories.filter((other) => other !== history).flatMap(conversationsOf), buriedUnder),
    ]),
  }));
  const installed = box.command('hive-mind', ['install', claudeCode.id]);
  const hook = ourHooks(claudeCode, box.read(claudeCode.configPath(box.env))).find(
    ({ event }) => event === EVENT,
  );
  if (!hook) throw new Error(installed.stderr);
  box.settings({ eagerness, capture: false });

  return planted.flatMap(({ history, cwd, labels }) =>
    history.prompts.map((prompt) => {
      const turn = { sessionId: randomUUID(), turnId: randomUUID(), cwd, prompt: prompt.text, reply: '' };
      const input = JSON.stringify(claudeCode.payload(EVENT, turn));
      const { stdout } = box.run(hook.command, [], { cwd, input, shell: true });
      const context: string = stdout && JSON.parse(stdout).hookSpecificOutput.additionalContext;
      const quoted = [...context.matchAll(/^- \[\S+ \S+ (\S+)\]/gm)].flatMap(
        ([, id = '']) => labels.get(id) ?? [],
      );
      return {
        ...prompt,
        project: history.name,
        injected: [...new Set(quoted)],
        bytes: Buffer.byteLength(context),
      };
    }),
  );
}

const needsMemory = ({ evidence }: Outcome) => evidence.length > 0;
const isHelped = ({ evidence, injected }: Outcome) => evidence.some((turn) => injected.includes(turn));
const isSilent = ({ bytes }: Outcome) => bytes === 0;
const isStale = (outcome: Outcome) =>
  outcome.stale.some((turn) => outcome.injected.includes(turn)) && !isHelped(outcome);

export function scoreTable(outcomes: Outcome[]): string[] {
  const row = (name: string, some: Outcome[]) => [
    name,
    shareOf(some.filter(needsMemory), isHelped),
    shareOf(
      some.filter((outcome) => !needsMemory(outcome)),
      isSilent,
    ),
    shareOf(
      some.filter(({ stale }) => stale.length > 0),
      isStale,
    ),
    Math.round(mean(some.filter((outcome) => !isSilent(outcome)).map(({ bytes }) => bytes))) || '-',
  ];
  const rowsBy = (field: 'project' | 'kind') =>
    [...new Set(outcomes.map((outcome) => outcome[field]))].map((name) =>
      row(
        name,
        outcomes.filter((outcome) => outcome[field] === name),
      ),
    );
  return table([
    ['', 'helped', 'silent', 'stale', 'bytes per injection'],
    ...rowsBy('project'),
    ...rowsBy('kind').map(([kind, ...cells]) => [`(${kind})`, ...cells]),
    row('all', outcomes),
  ]);
}

function faultOf(outcome: Outcome): string | undefined {
  if (!needsMemory(outcome)) return isSilent(outcome) ? undefined : 'noise';
  if (isStale(outcome)) return 'stale';
  return isHelped(outcome) ? undefined : 'missed';
}

export function failingCases(outcomes: Outcome[]): string[] {
  return table(
    outcomes.flatMap((outcome) => {
      const { project, text, evidence, injected } = outcome;
      const fault = faultOf(outcome);
      const turns = `wanted ${evidence.join(' ') || 'none'}, got ${injected.join(' ') || 'none'}`;
      return fault ? [[fault, project, turns, clip(oneLine(text), 100)]] : [];
    }),
  );
}
