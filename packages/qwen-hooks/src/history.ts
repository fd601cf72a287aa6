import { basename, dirname, join } from 'node:path';
import {
  type DialogueEntry,
  type HistorySource,
  onceWritten,
  readDialogue,
  readTail,
  type TurnDraft,
  textIn,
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
  resolveDataDir,
  SessionJournal,
} from '@hive-mind/shim-core/internal';
import { actionOf, outputIn } from './actions.js';
import { dialect } from './dialect.js';

export const qwenDir = (env: Env): string =>
  env.QWEN_HOME ? expandHome(env.QWEN_HOME) : join(homeDir(env), '.qwen');

const ADDED_BY_HOST = /(?:<qwen:user-prompt-submit-context>|\n--- Content from referenced files ---)[\s\S]*/;
/** The records of a slash command come before the prompt that it expands to. */
const COMMAND_LINES = 3;
/** A reply is stamped just before the end of its turn. */
const SAME_MOMENT_MS = 1000;

function entryOf(record: JsonObject, command?: string): DialogueEntry | undefined {
  const { type, subtype, provenance = 'real_user', toolCallResult } = record;
  const [parts, timestamp] = [
    asArray(asRecord(record.message).parts).map(asRecord),
    asString(record.timestamp),
  ];
  // A fork begins with copies of its parent's records.
  if (record.forkedFrom || record.isSidechain) return undefined;
  const midTurn = subtype === 'mid_turn_user_message';
  if (type === 'user' && (!subtype || midTurn) && provenance === 'real_user')
    return { timestamp, midTurn, prompt: command ?? textIn(parts).replace(ADDED_BY_HOST, '') };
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

/** Reads records in order. A slash command stands for the text that it expands to. */
function entryReader(): (record: JsonObject) => DialogueEntry | undefined {
  let command: string | undefined;
  return (record) => {
    const { phase, sentToModel, rawCommand } = asRecord(record.systemPayload);
    const entry = entryOf(record, command);
    if (phase === 'invocation') command = sentToModel ? asString(rawCommand) : undefined;
    else if (entry) command = undefined;
    return entry;
  };
}

function turnsAtEnd(transcript: string | undefined, context: TurnDraft['context']): TurnDraft[] {
  const tail = readTail(transcript, (lines) => {
    const at = lines.findLastIndex((line) => line.includes('"type":"user"') && !parseObject(line)?.subtype);
    return at === -1 ? at : Math.max(0, at - COMMAND_LINES);
  });
  return turnsOfDialogue(tail.map((line) => parseObject(line) ?? {}).map(entryReader()), context);
}

/** The transcript is written a moment late, so this waits for the reply. If that never comes, the calls in it may be an earlier turn's. */
export function latestTurns(
  transcript: string | undefined,
  context: TurnDraft['context'],
  ended: { text: string; at?: string },
): TurnDraft[] {
  const read = () => turnsAtEnd(transcript, context);
  if (!transcript || !ended.text || !ended.at) return read();
  const since = Date.parse(ended.at) - SAME_MOMENT_MS;
  // The turn before may have ended in the same words.
  const askedAt = new SessionJournal(resolveDataDir(), context.source, context.sessionId).read().turn.at ?? 0;
  const written = onceWritten(() => {
    const turns = read();
    const { text, timestamp = '' } = turns.at(-1)?.reply ?? {};
    const repliedAt = Date.parse(timestamp);
    return repliedAt >= askedAt && (text === ended.text || repliedAt >= since) ? turns : undefined;
  });
  return written ?? read().map((turn) => ({ ...turn, steps: [] }));
}

/** What was submitted has a placeholder for a long paste. The prompt has the paste, but a slash command's text too. */
export function typedIn({ submitted_prompt, prompt }: JsonObject): string | undefined {
  const submitted = asString(submitted_prompt) ?? '';
  const hasPaste = /\[Pasted Content \d+ chars\]/.test(submitted) && !submitted.startsWith('/');
  return hasPaste ? asString(prompt)?.replace(ADDED_BY_HOST, '') : submitted;
}

function sessionIn(record: JsonObject): TurnDraft['context'] | undefined {
  const [sessionId, cwd = ''] = [asString(record.sessionId), asString(record.cwd)];
  return sessionId ? { ...dialect, sessionId, cwd, hostVersion: asString(record.version) } : undefined;
}

export const history: HistorySource = {
  name: dialect.source,
  roots: (env) => [join(env.QWEN_RUNTIME_DIR ? expandHome(env.QWEN_RUNTIME_DIR) : qwenDir(env), 'projects')],
  isTranscript: (path) => basename(dirname(path)) === 'chats' && path.endsWith('.jsonl'),
  recognises: ({ sessionId, message, provenance }) =>
    typeof sessionId === 'string' &&
    (typeof provenance === 'string' || Array.isArray(asRecord(message).parts)),
  read: (path, options) => readDialogue(path, options, { sessionIn, entryOf: entryReader() }),
};
