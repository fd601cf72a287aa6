import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { openDatabase } from '@hive-mind/core';
import { type HostFixture, pluginCommands } from '#testing/host-session';

function messagesOf({ id, at, prompt, reply, file, command }) {
  const time = { created: at.getTime() };
  const step = (suffix, finish, parts) => ({
    info: { id: id + suffix, role: 'assistant', parentID: id, finish, time },
    parts,
  });
  const call = (tool, input) => ({ type: 'tool', tool, state: { status: 'completed', input } });
  const calls = [file && call('write', { filePath: file }), command && call('bash', { command })].filter(
    Boolean,
  );
  return [
    { info: { id, role: 'user', time }, parts: [{ id: `prt_${id}`, type: 'text', text: prompt }] },
    calls.length > 0 && step('-1', 'tool-calls', [{ type: 'text', text: 'Let me look.' }, ...calls]),
    reply && step('-2', 'stop', [{ type: 'text', text: reply }]),
  ].filter(Boolean);
}

const payload = (hook_event_name, { id, cwd, turns }, fields = {}) => ({
  hook_event_name,
  session: { id, directory: cwd },
  messages: turns.flatMap(messagesOf),
  ...fields,
});

export function writeDatabase(path, session, messages) {
  const isNew = !existsSync(path);
  mkdirSync(dirname(path), { recursive: true });
  const db = openDatabase(path, { readOnly: false, timeout: 1000 });
  db.exec('PRAGMA synchronous = OFF');
  if (isNew) {
    db.exec(`CREATE TABLE session (id PRIMARY KEY, parent_id, directory, time_created, time_updated);
      CREATE TABLE message (id PRIMARY KEY, session_id, time_created, data); CREATE TABLE part (id PRIMARY KEY, message_id, data)`);
  }
  const put = (table, ...row) =>
    db.prepare(`REPLACE INTO ${table} VALUES (${row.map(() => '?')})`).run(...row);
  put('session', session.id, session.parentID ?? null, session.directory, Date.now(), Date.now());
  messages.forEach(({ info: { id, ...info }, parts }, order) => {
    put('message', id, session.id, order, JSON.stringify(info));
    for (const [index, part] of parts.entries()) put('part', `${id}-${index}`, id, JSON.stringify(part));
  });
  db.close();
}

export const opencode: HostFixture = {
  id: 'opencode',
  program: 'opencode',
  versionOutput: '1.19.5',
  configPath: '.config/opencode/opencode.json',
  foreignConfig: { theme: 'system' },
  ourCommands: (box) =>
    pluginCommands(
      new URL('driver.mjs', import.meta.url),
      box.path('.config/opencode/plugins/hive-mind.js'),
      ['chat.message', 'session.idle', 'session.compacted'],
    ),
  start: () => [],
  prompt: (session, turn) => [
    payload('chat.message', session, {
      output: { message: { id: turn.id }, parts: messagesOf(turn)[0].parts },
    }),
  ],
  reply: (session) => [payload('session.idle', session)],
  compact: (session) => [payload('session.compacted', session)],
  transcriptPath: ({ home }) => join(home, '.local/share/opencode/opencode.db'),
  history(session) {
    writeDatabase(
      session.transcriptPath,
      { id: session.id, directory: session.cwd },
      session.turns.flatMap(messagesOf),
    );
    return {};
  },
  accept(_, stdout) {
    const parts = JSON.parse(stdout || '[]');
    if (!parts.every((part) => part.id && part.sessionID && part.messageID && part.synthetic))
      throw new Error(`${stdout} would fail the turn`);
    return parts.map((part) => part.text).join('\n');
  },
};
