// Sends each failed command of a history to the installed hook, with only the turns that had ended by then in the store.
import { utimesSync } from 'node:fs';
import { dirname } from 'node:path';
import { asArray, asRecord, asString, parseObject } from '@hive-mind/shim-core/internal';
import type { Sandbox } from '../../testing/sandbox.js';
import { readCommitted, remoteOf } from './clones.js';
import type { Labels, TurnKey } from './labels.js';
import { Machine } from './machine.js';
import type { TranscriptRecord } from './records.js';
import { readTurns, type Session, type Turn } from './turns.js';

interface Failure {
  at: string;
  command: string;
  /** As the host hands it to its hook. */
  output: string;
}

export interface ReplayedFailure extends Failure {
  key: TurnKey;
  hint: string;
}

const CLAUDE_FAILED = /^Exit code \d+/;
const CODEX_FAILED = /^(?:Process exited with code|Exit code:) -?[1-9]\d*\n(?:.*\n)*?Output:\n/m;

/** The calls and results in a record. */
function partsOf({ message, payload }: TranscriptRecord) {
  return [...asArray(message?.content), payload].map(asRecord);
}

function failuresIn({ session, start, end, at }: Turn): Failure[] {
  const commands = new Map<unknown, string | undefined>();
  return session.records.slice(start, end).flatMap((record) =>
    partsOf(record).flatMap((part) => {
      if (part.type === 'tool_use' && part.name === 'Bash')
        commands.set(part.id, asString(asRecord(part.input).command));
      if (part.type === 'function_call')
        commands.set(part.call_id, asString(parseObject(String(part.arguments))?.cmd));
      const command = commands.get(part.tool_use_id ?? part.call_id);
      const text = asString(part.content ?? part.output) ?? '';
      const output = session.host === 'codex' ? text.split(CODEX_FAILED)[1] : CLAUDE_FAILED.exec(text)?.input;
      return command && output !== undefined ? { at: record.timestamp ?? at, command, output } : [];
    }),
  );
}

function endOf({ session, start, end, at }: Turn): string {
  const isWork = ({ type }: TranscriptRecord) => type === 'assistant' || type === 'response_item';
  return session.records.slice(start, end).findLast(isWork)?.timestamp ?? at;
}

/** A failure, or else the end of a turn. */
interface Moment {
  at: string;
  turn: Turn;
  failure?: Failure;
}

/** Importing is slow, so a turn's end counts only if it, or the turn before, which it may mend, had a failure. */
function momentsOf(turns: Turn[]): Moment[] {
  const justFailed = new Set<Session>();
  return turns
    .flatMap((turn): Moment[] => {
      const failures = failuresIn(turn).map((failure) => ({ at: failure.at, turn, failure }));
      const mayMend = justFailed.delete(turn.session);
      if (failures.length > 0) justFailed.add(turn.session);
      return mayMend || failures.length > 0 ? [...failures, { at: endOf(turn), turn }] : [];
    })
    .sort((a, b) => a.at.localeCompare(b.at));
}

/** Every checkpoint holds its session's transcript so far, so the largest is the whole. */
function everySession(box: Sandbox, gitDir: string, commit: string): Labels['sessions'] {
  const git = (...args: string[]) => box.run('git', ['--git-dir', gitDir, ...args]).stdout;
  const named = git('grep', '"session_id"', commit, '--', '*/metadata.json').matchAll(
    /^\w+:(.+)\/metadata\.json:\s*"session_id": ?"([^"]+)"/gm,
  );
  const ids = new Map([...named].map(([, folder, id]) => [folder, id]));
  const smallestFirst = [...git('ls-tree', '-r', '-l', commit).matchAll(/ (\d+)\t(.+\/full\.jsonl)$/gm)].sort(
    (a, b) => Number(a[1]) - Number(b[1]),
  );
  const largest = new Map(smallestFirst.map(([, , path = '']) => [ids.get(dirname(path)), path]));
  largest.delete(undefined);
  return Object.fromEntries([...largest.values()].map((path, at) => [`a${at + 1}`, path]));
}

function hintAt(machine: Machine, { session, branch }: Turn, { command, output }: Failure): string {
  machine.checkOut(branch);
  const call = { session_id: session.id, tool_name: 'Bash', tool_input: { command } };
  return session.host === 'codex'
    ? machine.runHooks('codex', 'PostToolUse', { ...call, tool_response: output })
    : machine.runHooks('claude-code', 'PostToolUseFailure', { ...call, error: output });
}

export function replayFailures(
  box: Sandbox,
  labels: Labels,
  gitDir: string,
  { allSessions = false } = {},
): ReplayedFailure[] {
  const machine = new Machine(box, remoteOf(labels));
  const sessions = allSessions ? everySession(box, gitDir, labels.commit) : labels.sessions;
  const transcripts = Object.entries(sessions)
    .map(([name, path]): [string, string] => [name, readCommitted(box, gitDir, labels.commit, path)])
    // The clones hold other hosts' transcripts too.
    .filter(([, text]) => /"sessionId": ?"[^"]+",|"session_meta"/.test(text) && /^\{.*\}\r?\n/.test(text));
  const moments = momentsOf(readTurns(transcripts, machine.cwd));

  machine.hiveMind('install', 'claude-code', 'codex');
  machine.hiveMind('config', 'set', 'mesh', 'false');
  const unimported = new Map<Session, Turn>();
  return moments.flatMap(({ turn, failure }) => {
    if (!failure) {
      unimported.set(turn.session, turn);
      return [];
    }
    // A hint never comes from the session's own turns, so those can wait.
    if ([...unimported.keys()].some((session) => session !== turn.session)) {
      for (const { session, end, at } of unimported.values())
        utimesSync(machine.writeTranscript(session, end), new Date(at), new Date(at));
      unimported.clear();
      machine.hiveMind('harvest');
    }
    return { key: turn.key, ...failure, hint: hintAt(machine, turn, failure) };
  });
}
