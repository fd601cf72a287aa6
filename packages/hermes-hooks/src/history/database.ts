// Hermes's `state.db`. It is only ever opened read-only, and `api_content`, which holds our injections, is never read.
import { openDatabase } from '@hive-mind/core';
import { asArray, asRecord, asString, parseObject } from '@hive-mind/shim-core/internal';
import { cameToNothing, type HermesToolCall, hermesText } from '../messages.js';

const STRUCTURED_CONTENT = '\0json:';
const SUMMARY = /^\s*\[(?:CONTEXT COMPACTION|CONTEXT SUMMARY\]|PRIOR CONTEXT)/;

export interface HermesSession {
  id: string;
  source: string;
  user_id?: string | null;
  chat_type?: string | null;
  parent_session_id?: string | null;
  cwd?: string | null;
  git_branch?: string | null;
}

export interface HermesMessage {
  role: 'user' | 'assistant';
  text: string;
  calls: (HermesToolCall & { id: unknown })[];
  at: number;
}

interface MessageRow {
  role: HermesMessage['role'] | 'tool';
  content: Uint8Array | null;
  tool_calls: string | null;
  tool_call_id: string | null;
  timestamp: number;
}

const parseList = (json: string | null) => asArray(parseObject(`{"list":${json}}`)?.list);

function toMessage(
  role: HermesMessage['role'],
  stored: string,
  { tool_calls, timestamp }: MessageRow,
): HermesMessage {
  const isStructured = stored.startsWith(STRUCTURED_CONTENT);
  const calls = parseList(tool_calls).map((call) => {
    const { name, arguments: args } = asRecord(asRecord(call).function ?? call);
    return { id: asRecord(call).id, name, args: parseObject(asString(args) ?? '') ?? asRecord(args) };
  });
  const text = isStructured ? hermesText(parseList(stored.slice(STRUCTURED_CONTENT.length))) : stored;
  return { role, text, calls, at: timestamp * 1000 };
}

/** A tool's result is no message. It only says what became of a call in the message before. */
function toMessages(rows: MessageRow[]): HermesMessage[] {
  const messages: HermesMessage[] = [];
  for (const row of rows) {
    const stored = Buffer.from(row.content ?? []).toString();
    if (row.role !== 'tool') messages.push(toMessage(row.role, stored, row));
    const call = row.role === 'tool' && messages.at(-1)?.calls.find(({ id }) => id === row.tool_call_id);
    if (call) call.cameToNothing = cameToNothing(stored);
  }
  return messages;
}

const isSame = (a?: HermesMessage, b?: HermesMessage) => a?.role === b?.role && a?.text === b?.text;

/** The length of the longest end of `before`, up to `limit`, with which `after` starts. */
function overlap(before: HermesMessage[], after: HermesMessage[], limit: number): number {
  for (let length = Math.min(limit, after.length); length > 0; length--) {
    if (before.slice(-length).every((message, index) => isSame(message, after[index]))) return length;
  }
  return 0;
}

/** Compaction writes the conversation's start again, then a summary, then its end again. Only `own` is given. */
function withoutCopies(inherited: HermesMessage[], own: HermesMessage[]): HermesMessage[] {
  const kept = [...inherited];
  // A branch, or the session that follows a compaction, opens with messages of its parent.
  let next = 0;
  while (next < own.length && isSame(own[next], inherited[next])) next++;
  while (next < own.length) {
    const message = own[next++] as HermesMessage;
    if (SUMMARY.test(message.text)) {
      kept.length -= overlap(kept, kept, Math.min(kept.length >> 1, kept.length - inherited.length));
      next += overlap(kept, own.slice(next), kept.length);
    } else kept.push(message);
  }
  return kept.slice(inherited.length);
}

export class HermesDatabase {
  private readonly db: ReturnType<typeof openDatabase>;

  constructor(path: string, busyMs: number) {
    this.db = openDatabase(path, { readOnly: true, timeout: busyMs });
  }

  sessions(): HermesSession[] {
    return this.db.prepare('SELECT * FROM sessions ORDER BY started_at').all();
  }

  session(id: string): HermesSession | undefined {
    return this.db.prepare('SELECT * FROM sessions WHERE id = ?').get(id);
  }

  platforms(): string[] {
    return this.db
      .prepare('SELECT DISTINCT source FROM sessions')
      .all()
      .map(({ source }) => source);
  }

  /** What was first said in this session, in order, without what was undone. */
  messages(session: HermesSession): HermesMessage[] {
    const line = [session.id];
    for (let id = session.parent_session_id; id && !line.includes(id); ) {
      line.unshift(id);
      id = this.session(id)?.parent_session_id;
    }
    let inherited: HermesMessage[] = [];
    let own: HermesMessage[] = [];
    for (const id of line) {
      inherited = [...inherited, ...own];
      own = withoutCopies(inherited, this.storedMessages(id));
    }
    return own;
  }

  close(): void {
    this.db.close();
  }

  private storedMessages(sessionId: string): HermesMessage[] {
    // As bytes, since text would end at the NUL with which structured content starts.
    const rows = this.db
      .prepare(
        `SELECT role, CAST(content AS BLOB) AS content, tool_calls, tool_call_id, timestamp FROM messages
         WHERE session_id = ? AND role IN ('user', 'assistant', 'tool') AND (active OR compacted) ORDER BY id`,
      )
      .all(sessionId);
    return toMessages(rows);
  }
}
