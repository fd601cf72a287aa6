import { randomUUID } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openDatabase } from '@hive-mind/core';

export const asked = (content: string, facts: object = {}) => ({
  role: 'user',
  content,
  __openclaw: {
    senderIsOwner: true,
    transport: { channel: 'telegram', conversationRef: 'direct' },
    ...facts,
  },
});

export const answer = (text: string, stopReason = 'stop') => ({
  role: 'assistant',
  content: [{ type: 'text', text }],
  stopReason,
});

const callOf = (name: string, input: object) => ({
  role: 'assistant',
  content: [
    { type: 'text', text: 'Working on it.' },
    { type: 'toolCall', id: 'call_1', name, arguments: input },
  ],
  stopReason: 'toolUse',
});

/** A call, and its result. */
export const toolCall = (name: string, input: object, result: object = {}) => [
  callOf(name, input),
  { role: 'toolResult', toolCallId: 'call_1', isError: false, ...result },
];

/** One edit was made and one command was run, which failed. */
export const MIXED_CALLS = [
  toolCall('write', { path: 'failed.js' }, { isError: true }),
  toolCall('write', { path: 'cart.js' }),
  toolCall('edit', { path: 'unmatched.js' }, { details: { status: 'error' } }),
  toolCall('exec', { command: 'rm -r src' }, { details: { status: 'approval-pending' } }),
  toolCall('exec', { command: 'npm test' }, { isError: true, details: { exitCode: 1 } }),
  callOf('write', { path: 'unanswered.js' }),
].flat();

/** A zstd frame of one raw block: Node 20 has no encoder. */
function zstdFrame(text: string): Buffer {
  const content = Buffer.from(text);
  const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0xa0, 0, 0, 0, 0, 0, 0, 0]);
  header.writeUInt32LE(content.length, 5);
  header.writeUIntLE((content.length << 3) | 1, 9, 3);
  return Buffer.concat([header, content]);
}

interface Session {
  id: string;
  cwd: string;
  key?: string;
  compressed?: boolean;
  messages: object[];
}

/** The bytes of an agent's database. It knows two conversations, `direct` and `group`. */
export function agentDatabase(sessions: Session[]): Buffer {
  const all = sessions.flatMap(({ messages }) => messages);
  const idOf = (message: object) => `${sessions[0].id.slice(0, 8)}-${all.indexOf(message)}`;
  const timestamp = new Date().toISOString();
  const path = join(tmpdir(), randomUUID());
  const db = openDatabase(path, { readOnly: false, timeout: 0 });
  db.exec(`BEGIN;
    CREATE TABLE session_windows (session_id TEXT PRIMARY KEY, session_key TEXT, created_at INTEGER);
    CREATE TABLE transcript_events (session_id TEXT, seq INTEGER, event_json TEXT, event_zstd BLOB);
    CREATE TABLE conversations (conversation_id TEXT PRIMARY KEY, kind TEXT);
    INSERT INTO conversations VALUES ('direct', 'direct'), ('group', 'group');`);
  for (const [index, { id, cwd, key = 'agent:main:main', compressed, messages }] of sessions.entries()) {
    db.prepare('INSERT INTO session_windows VALUES (?, ?, ?)').run(id, key, index);
    const entries = [
      { type: 'session', cwd },
      ...messages.map((message) => ({ type: 'message', id: idOf(message), message })),
    ];
    for (const [seq, entry] of entries.entries()) {
      const json = JSON.stringify({ ...entry, timestamp });
      const columns = compressed && seq > 0 ? [null, zstdFrame(json)] : [json, null];
      db.prepare('INSERT INTO transcript_events VALUES (?, ?, ?, ?)').run(id, seq, ...columns);
    }
  }
  db.exec('COMMIT');
  db.close();
  const bytes = readFileSync(path);
  rmSync(path);
  return bytes;
}
