import { cpSync, readdirSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { openDatabase } from '@hive-mind/core';
import { expect, it, onTestFinished } from 'vitest';
import { box } from '#testing/isolate';
import { fileInput } from '../src/input';
import { harvested } from './exports-kit';
import { itemsOf, textsOf } from './reader-kit';

const OLD_HIVE_MIND = `
  CREATE TABLE meta AS SELECT 'schema_version' key, '1' value;
  CREATE TABLE memory_frames (id INTEGER PRIMARY KEY, frame_type, gop_id, content, importance, source, created_at DEFAULT '2026-05-01 08:00:00');
  INSERT INTO memory_frames (gop_id, content, importance, source) VALUES
    ('mcp:1', '[hm session:s1 src:claude-code event:user-prompt-submit ws:proj-shop] Which queue?', 'temporary', 'system'),
    ('mcp:1', '[hm session:s1 parent:1 src:claude-code event:stop ws:proj-shop] We chose NATS.', 'important', 'system'),
    ('mcp:1', 'Invoices go out on Fridays.', 'critical', 'user_stated'),
    ('mcp:1', 'Stale.', 'deprecated', 'user_stated');`;

const LATER_TABLES = `
  CREATE TABLE identity AS SELECT 'Ada' name, 'Engineer' role, '' department;
  CREATE TABLE raw_archive (archive_uid, source, title, content, erased_at, created_at);
  INSERT INTO raw_archive VALUES ('u1', 'chatgpt', 'Trip', printf('%.300c', 'x') || ' The end.', NULL, '2026-05-01'),
    ('u2', 'chatgpt', 'Gone', 'Erased.', '2026-06-01', '2026-05-01');
  INSERT INTO memory_frames (gop_id, content, importance, source)
    VALUES ('harvest:chatgpt', '[chatgpt] Trip: ' || printf('%.250c', 'x'), 'normal', 'import');`;

const claudeMem = (host, own) => `
  CREATE TABLE sdk_sessions AS SELECT 'c1' ${host}, 'm1' ${own}, 'shop' project;
  CREATE TABLE user_prompts AS SELECT 'c1' ${host}, 'Which queue?' prompt_text, '2026-05-01T08:00:00Z' created_at;
  CREATE TABLE observations (${own}, project, type, title, narrative, facts, created_at DEFAULT '2026-05-01T08:01:00Z');
  INSERT INTO observations (${own}, project, type, title, narrative, facts) VALUES
    ('m1', 'shop', 'decision', 'Chose NATS', 'It is small.', '["One binary"]'), ('m1', 'shop', 'discovery', 'Read a file', NULL, 'broken');
  CREATE TABLE session_summaries AS SELECT 'm1' ${own}, 'shop' project, 'Pick a queue' request, 'Load test' next_steps;`;

function database(name, sql) {
  const db = openDatabase(box.write(name, ''), { readOnly: false, timeout: 0 });
  onTestFinished(() => void (db.isOpen && db.close()));
  db.exec(`PRAGMA journal_mode = WAL; ${sql}`);
  return db;
}
const itemsAt = (name) => itemsOf(fileInput(box.path(name)));

it("leaves out the placeholders of 0.4's hooks, but not the same words from the user", async () => {
  const said = (event, text) =>
    `('[hm session:s2 src:claude-code event:${event} ws:shop] ${text}', 'normal')`;
  const rows = [
    said('user-prompt-submit', '(no summary)'),
    said('stop', 'session ended at 2026-05-01T08:00:00.000Z'),
    said('pre-compact', '(no summary)'),
    said('stop', 'session ended at noon, since the token expired'),
  ];
  const sql = `DELETE FROM memory_frames; INSERT INTO memory_frames (content, importance) VALUES ${rows}`;
  database('personal.mind', OLD_HIVE_MIND + sql).close();
  expect(await harvested(box.path('personal.mind'))).toMatchObject({
    skipped: 2,
    texts: ['(no summary)', 'session ended at noon, since the token expired'],
  });
});

it('reads a 0.4 store, with its turns under their workspace and none of them personal', async () => {
  database('personal.mind', OLD_HIVE_MIND).close();
  expect(await itemsAt('personal.mind')).toMatchObject([
    {
      project: { key: 'source:hive-mind-0.4' },
      notes: [
        {
          text: 'Invoices go out on Fridays.',
          importance: 'critical',
          time: Date.parse('2026-05-01T08:00:00Z'),
        },
      ],
    },
    { kind: 'skipped' },
    {
      id: 's1',
      project: { key: 'source:hive-mind-0.4:proj-shop' },
      messages: [
        { role: 'user', text: 'Which queue?' },
        { role: 'assistant', text: 'We chose NATS.' },
      ],
    },
  ]);
});

it("takes an imported chat whole from 0.4's archive, unless it was erased", async () => {
  database('backup.sqlite', OLD_HIVE_MIND + LATER_TABLES).close();
  const items = await itemsAt('backup.sqlite');
  expect(textsOf(items).filter((text) => text.includes('chatgpt'))).toEqual([
    `[chatgpt] Trip: ${'x'.repeat(300)} The end.`,
  ]);
  expect(items.at(-1)).toMatchObject({
    project: { key: 'personal' },
    notes: [{ text: 'name: Ada\nrole: Engineer' }],
  });
});

it.each([
  ['content_session_id', 'memory_session_id'],
  ['claude_session_id', 'sdk_session_id'],
])("reads claude-mem's database with %s", async (host, own) => {
  database('claude-mem.db', claudeMem(host, own)).close();
  const place = { id: 'c1', project: { key: 'source:claude-mem:shop' } };
  expect(await itemsAt('claude-mem.db')).toMatchObject([
    { ...place, messages: [{ text: 'Which queue?', time: Date.parse('2026-05-01T08:00:00Z') }] },
    { ...place, notes: [{ text: 'Chose NATS\nIt is small.\n- One binary', importance: 'important' }] },
    { ...place, notes: [{ text: 'Read a file', kind: 'observation' }] },
    { ...place, notes: [{ text: 'Request: Pick a queue\nNext steps: Load test' }] },
  ]);
});

it('finds both tools with no argument, unless a folder that they cannot name may be excluded', async () => {
  database('.hive-mind/workspaces/proj-blog/workspace.mind', OLD_HIVE_MIND + LATER_TABLES).close();
  database('.claude-mem/claude-mem.db', claudeMem('content_session_id', 'memory_session_id')).close();
  box.settings({ exclude: ['clients'] });
  expect(await harvested([])).toMatchObject({ texts: ['name: Ada\nrole: Engineer'], skipped: 9 });
  box.settings({});
  expect(await harvested([])).toMatchObject({
    added: 8,
    projects: ['source:claude-mem:shop', 'source:hive-mind-0.4:proj-blog'],
  });
  expect(await harvested([])).toMatchObject({ added: 0, duplicates: 9 });
});

it.each([{ CLAUDE_MEM_DATA_DIR: '~/moved' }, { env: { CLAUDE_MEM_DATA_DIR: '~/moved' } }])(
  'finds claude-mem where the settings %j have moved it',
  async (settings) => {
    box.write('.claude-mem/settings.json', `\ufeff${JSON.stringify(settings)}`);
    database('moved/claude-mem.db', claudeMem('content_session_id', 'memory_session_id')).close();
    expect((await harvested([])).projects).toEqual(['source:claude-mem:shop']);
  },
);

it('changes no byte of a database, whether closed, left by a crash, or copied with only its log', async () => {
  const db = database('closed #1%/a.mind', OLD_HIVE_MIND);
  for (const copy of ['crashed', 'copied'])
    cpSync(box.path('closed #1%'), box.path(copy), { recursive: true });
  rmSync(box.path('copied/a.mind-shm'));
  expect(textsOf(await itemsAt('closed #1%/a.mind'))).toHaveLength(3);
  db.close();
  for (const folder of ['closed #1%', 'crashed', 'copied']) {
    const files = () =>
      readdirSync(box.path(folder)).map((name) => [name, readFileSync(box.path(folder, name), 'hex')]);
    const before = files();
    expect(textsOf(await itemsAt(`${folder}/a.mind`))).toHaveLength(3);
    expect(files()).toEqual(before);
  }
});

it('names a database that is cut off', async () => {
  database('a.mind', OLD_HIVE_MIND).close();
  truncateSync(box.path('a.mind'), 5000);
  await expect(itemsAt('a.mind')).rejects.toThrow('damaged or cut off');
});
