import { basename, dirname, join } from 'node:path';
import {
  type DialogueEntry,
  type HistorySource,
  type ReadOptions,
  readJsonLines,
  readTail,
  type TurnDraft,
  textIn,
  turnEvents,
  turnsOfDialogue,
} from '@hive-mind/harvest';
import {
  asArray,
  asRecord,
  asString,
  type Env,
  expandHome,
  homeDir,
  type JsonObject,
  parseObject,
} from '@hive-mind/shim-core/internal';
import { actionOf, outputIn } from './actions.js';
import { dialect } from './dialect.js';

export const qwenDir = (env: Env): string =>
  env.QWEN_HOME ? expandHome(env.QWEN_HOME) : join(homeDir(env), '.qwen');

const ADDED_BY_HOOKS = /<qwen:user-prompt-submit-context>[\s\S]*/;

function entryOf(record: JsonObject): DialogueEntry | undefined {
  const { type, subtype, provenance = 'real_user', systemPayload, toolCallResult } = record;
  const [parts, timestamp] = [
    asArray(asRecord(record.message).parts).map(asRecord),
    asString(record.timestamp),
  ];
  // A fork begins with copies of its parent's records.
  if (record.forkedFrom || record.isSidechain) return undefined;
  if (type === 'user' && !subtype && provenance === 'real_user')
    return {
      timestamp,
      prompt: asString(asRecord(systemPayload).displayText) ?? textIn(parts).replace(ADDED_BY_HOOKS, ''),
    };
  if (type === 'assistant') {
    const calls = parts.flatMap(({ functionCall }) => functionCall ?? []).map(asRecord);
    return {
      timestamp,
      said: textIn(parts),
      calls: calls.map(({ id, name, args }) => ({ id, ...actionOf({ tool_name: name, tool_input: args }) })),
    };
  }
  if (type !== 'tool_result') return undefined;
  const { callId, status } = asRecord(toolCallResult);
  const response = asRecord(asRecord(parts[0]?.functionResponse).response);
  const report = asString(response.output ?? response.error) ?? '';
  const hasRun = status === 'success' || /^Exit Code: \d/m.test(report);
  return {
    timestamp,
    resultOf: callId,
    hasPassed: hasRun ? status === 'success' : undefined,
    output: outputIn(report),
  };
}

export function latestTurns(transcript: string | undefined, context: TurnDraft['context']): TurnDraft[] {
  const tail = readTail(transcript, (lines) =>
    lines.findLastIndex((line) => line.includes('"type":"user","provenance":"real_user"')),
  );
  return turnsOfDialogue(
    tail.map((line) => entryOf(parseObject(line) ?? {})),
    context,
  );
}

function readTurns(path: string, options: ReadOptions): TurnDraft[] {
  let first: JsonObject | undefined;
  const entries = Array.from(readJsonLines(path, options), (record) => {
    first ??= record.sessionId ? record : undefined;
    return entryOf(record);
  });
  const [sessionId, cwd = ''] = [asString(first?.sessionId), asString(first?.cwd)];
  return sessionId
    ? turnsOfDialogue(entries, { ...dialect, sessionId, cwd, hostVersion: asString(first?.version) })
    : [];
}

export const history: HistorySource = {
  name: dialect.source,
  roots: (env) => [join(env.QWEN_RUNTIME_DIR ? expandHome(env.QWEN_RUNTIME_DIR) : qwenDir(env), 'projects')],
  isTranscript: (path) => basename(dirname(path)) === 'chats' && path.endsWith('.jsonl'),
  recognises: ({ sessionId, message, provenance }) =>
    typeof sessionId === 'string' &&
    (typeof provenance === 'string' || Array.isArray(asRecord(message).parts)),
  read: (path, options) => turnEvents(readTurns(path, options), options),
};
