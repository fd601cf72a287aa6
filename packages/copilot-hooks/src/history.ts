import { basename, join } from 'node:path';
import {
  type DialogueEntry,
  type HistorySource,
  onceWritten,
  readDialogue,
  readTail,
  type TurnDraft,
  turnsOfDialogue,
} from '@hive-mind/harvest';
import {
  asArray,
  asRecord,
  asString,
  type Env,
  homeDir,
  type JsonObject,
  parseObject,
} from '@hive-mind/shim-core/internal';
import { actionOf, endingIn } from './actions.js';
import { COPILOT } from './dialect.js';

export const copilotDir = (env: Env): string => env.COPILOT_HOME || join(homeDir(env), '.copilot');

function entryOf(record: JsonObject): DialogueEntry | undefined {
  const [data, timestamp] = [asRecord(record.data), asString(record.timestamp)];
  if (record.agentId || data.parentToolCallId) return undefined;
  const text = asString(data.content) ?? '';
  // A message with a source is the host's own, such as a skill's text.
  if (record.type === 'user.message')
    return data.source && data.source !== 'user'
      ? undefined
      : { timestamp, prompt: text, midTurn: data.delivery === 'steering' };
  if (record.type === 'assistant.message') {
    const calls = asArray(data.toolRequests)
      .map(asRecord)
      .map((call) => ({
        id: call.toolCallId,
        ...actionOf({ tool_name: call.name, tool_input: call.arguments }),
      }));
    return { timestamp, said: text, calls };
  }
  const isResult = record.type === 'tool.execution_complete' && data.success;
  return isResult
    ? { timestamp, resultOf: data.toolCallId, ...endingIn(asRecord(data.result).content) }
    : undefined;
}

function opensTurn(line: string): boolean {
  const entry = line.includes('"user.message"') && entryOf(parseObject(line) ?? {});
  return Boolean(entry && 'prompt' in entry && !entry.midTurn);
}

/** The reply is only in the transcript, which is written a moment late. There are no turns if it never reaches `endedAt`. */
export function latestTurns(
  transcript: string | undefined,
  context: TurnDraft['context'],
  endedAt = '',
): TurnDraft[] {
  const written = onceWritten(() => {
    const records = readTail(transcript, (lines) => lines.findLastIndex(opensTurn)).map(
      (line) => parseObject(line) ?? {},
    );
    return !endedAt || records.some(({ timestamp }) => String(timestamp ?? '') >= endedAt)
      ? records
      : undefined;
  });
  return turnsOfDialogue(written?.map(entryOf) ?? [], context);
}

/** Its prompt hook is given a skill expanded, and a turn that is interrupted has no end at which to put that right. */
export function typedIn(prompt: string): string {
  const skill = /^The user explicitly invoked the "(\/[^"]+)" skill\./.exec(prompt)?.[1];
  const words = skill && /^[\s\S]*\nARGUMENTS: ([\s\S]*)\n<\/skill-context>\s*$/.exec(prompt)?.[1];
  return skill ? `${skill} ${words ?? ''}`.trim() : prompt;
}

function sessionIn({ type, data }: JsonObject): TurnDraft['context'] | undefined {
  const start = type === 'session.start' ? asRecord(data) : {};
  const [sessionId, cwd = ''] = [asString(start.sessionId), asString(asRecord(start.context).cwd)];
  return sessionId ? { ...COPILOT, sessionId, cwd, hostVersion: asString(start.copilotVersion) } : undefined;
}

export const history: HistorySource = {
  name: COPILOT.source,
  roots: (env) => [join(copilotDir(env), 'session-state')],
  isTranscript: (path) => basename(path) === 'events.jsonl',
  recognises: ({ type }) => type === 'session.start',
  read: (path, options) =>
    readDialogue(path, options, { sessionIn, copiesBefore: ({ data }) => asRecord(data).startTime, entryOf }),
};
