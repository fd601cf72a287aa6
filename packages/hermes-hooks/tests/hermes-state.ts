import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { openDatabase } from '@hive-mind/core';

/** The columns of Hermes 0.19's `state.db` that bear on a conversation. */
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS sessions (id TEXT PRIMARY KEY, source TEXT NOT NULL, user_id TEXT, chat_type TEXT,
    parent_session_id TEXT, started_at REAL, cwd TEXT, git_branch TEXT);
  CREATE TABLE IF NOT EXISTS messages (id INTEGER PRIMARY KEY, session_id TEXT, role TEXT, content TEXT, tool_calls TEXT,
    timestamp REAL, active INTEGER DEFAULT 1, compacted INTEGER DEFAULT 0, api_content TEXT)`;

export const user = (content, fields = {}) => ({ role: 'user', content, ...fields });
export const assistant = (content, fields = {}) => ({ role: 'assistant', content, ...fields });
export const toolCall = (name, args) =>
  assistant('Working on it.', {
    tool_calls: JSON.stringify([{ function: { name, arguments: JSON.stringify(args) } }]),
  });

/** Writes a session, in place of any with the same id. */
export function writeSession(path, session, messages = []) {
  mkdirSync(dirname(path), { recursive: true });
  const db = openDatabase(path, { readOnly: false, timeout: 5000 });
  const put = (table, row) =>
    db
      .prepare(`REPLACE INTO ${table} (${Object.keys(row)}) VALUES (${Object.keys(row).map(() => '?')})`)
      .run(...Object.values(row));
  db.exec(`PRAGMA synchronous = OFF; BEGIN; ${SCHEMA}`);
  put('sessions', { source: 'cli', started_at: Date.now() / 1000, ...session });
  db.prepare('DELETE FROM messages WHERE session_id = ?').run(session.id);
  for (const message of messages)
    put('messages', { session_id: session.id, timestamp: Date.now() / 1000, ...message });
  db.exec('COMMIT');
  db.close();
}
