import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { openDatabase } from '@hive-mind/core';

/** The columns of Hermes 0.19's `state.db` that bear on a conversation. */
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS sessions (id TEXT PRIMARY KEY, source TEXT NOT NULL, user_id TEXT, chat_type TEXT,
    parent_session_id TEXT, started_at REAL, cwd TEXT, git_branch TEXT);
  CREATE TABLE IF NOT EXISTS messages (id INTEGER PRIMARY KEY, session_id TEXT, role TEXT, content TEXT, tool_calls TEXT,
    tool_call_id TEXT, timestamp REAL, active INTEGER DEFAULT 1, compacted INTEGER DEFAULT 0, api_content TEXT)`;

export const user = (content, fields = {}) => ({ role: 'user', content, ...fields });
export const assistant = (content, fields = {}) => ({ role: 'assistant', content, ...fields });
export const toolCall = (name, args) =>
  assistant('Working on it.', {
    tool_calls: JSON.stringify([{ id: 'call_1', function: { name, arguments: JSON.stringify(args) } }]),
  });

/** Calls with their results. One edit was made and one command was run, which failed. */
export const MIXED_CALLS = [
  ['write_file', { path: 'denied.js' }, '{"bytes_written": 0, "error": "Write denied"}'],
  ['write_file', { path: 'cart.js' }, '{"bytes_written": 9}'],
  ['patch', { path: 'unmatched.js' }, '{"success": false, "error": "No match"}\n\n[A hint.]'],
  ['patch', { path: 'late.js' }, '[Tool execution cancelled — patch was skipped due to user interrupt]'],
  [
    'terminal',
    { command: 'rm -r src' },
    '{"output": "", "exit_code": -1, "error": "Command denied", "status": "blocked"}',
  ],
  ['terminal', { command: 'npm test' }, '{"output": "1 failed", "exit_code": 1, "error": null}'],
];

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
