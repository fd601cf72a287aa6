import { asArray, asRecord, asString, type JsonObject, parseObject } from '@hive-mind/shim-core/internal';
import { cameToNothing, type HermesToolCall } from '../messages.js';

/** What `plugin/hooks.py` sends. */
export interface Request {
  event: string;
  home: string;
  sessionId: string;
  cwd: string;
  scripted: boolean;
  platform: string;
  sender: string;
  /** The start of the turn's prompt. */
  opening: string;
  turnId?: string;
  message: unknown;
  /** A digest of the latest compaction summary in the context. */
  summary?: string;
  /** With a reply: what its turn did. At a tool call: that call. */
  tools: HermesToolCall[];
  /** A call of the memory or the skill tool. */
  write: HermesToolCall & { result: JsonObject };
}

export function parseRequest(line: string): Request {
  const sent = parseObject(line) ?? {};
  const text = (name: string) => asString(sent[name]) ?? '';
  return {
    event: text('event'),
    home: text('home'),
    sessionId: text('session_id'),
    cwd: text('cwd'),
    scripted: sent.scripted === true,
    platform: text('platform'),
    sender: text('sender_id'),
    opening: text('opening'),
    turnId: asString(sent.turn_id),
    message: sent.message,
    summary: asString(sent.summary),
    tools: asArray(sent.tools)
      .map(asRecord)
      .map(({ name, args, result }) => ({
        name,
        args: asRecord(args),
        cameToNothing: cameToNothing(asString(result) ?? ''),
      })),
    write: { name: sent.tool, args: asRecord(sent.args), result: parseObject(text('result')) ?? {} },
  };
}
