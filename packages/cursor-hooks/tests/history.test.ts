import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { openDatabase } from '@hive-mind/core';
import { expect, it } from 'vitest';
import { contents, harvest } from '#testing/harvest';
import { jsonLines } from '#testing/host-session';
import { box } from '#testing/isolate';
import { cursorHistory } from '../src/history';

const text = (role, words, ...calls) => ({
  role,
  message: {
    content: [{ type: 'text', text: words }, ...calls.map((call) => ({ type: 'tool_use', ...call }))],
  },
});
const TRANSCRIPT = jsonLines([
  text(
    'user',
    '<timestamp>Monday, Aug 24, 2026, 3:01 PM (UTC-5)</timestamp>\n<user_query>\nWhat is </user_query> for?\n</user_query>',
  ),
  text(
    'assistant',
    'Looking.\n\n[REDACTED]',
    { name: 'Shell', input: { command: 'ls' } },
    { name: 'ApplyPatch', input: '*** Begin Patch\n*** Update File: a.ts\n' },
  ),
  text('assistant', 'It ends a prompt.\n\n[REDACTED]'),
  { type: 'turn_ended', status: 'success' },
]);
const write = (folder, name) =>
  box.write(
    join('.cursor/projects', folder.replace(/[^a-z0-9]/gi, '-').replace(/^-/, ''), 'agent-transcripts', name),
    TRANSCRIPT,
  );

it('reads nested and flat transcripts, in the folder that fits their slug', () => {
  const folder = box.folder('my shop/api.v2');
  for (const name of ['a/a.jsonl', 'b.jsonl', 'a/subagents/c.jsonl']) write(folder, name);
  expect(harvest()).toMatchObject({ added: 4, errors: 0 });
  expect(box.frames().slice(0, 2)).toMatchObject([
    { content: 'What is </user_query> for?', project: folder, created_at: '2026-08-24T20:01:00.000Z' },
    { content: 'It ends a prompt.', files: ['a.ts'], commands: ['ls'] },
  ]);
});

it('does not guess between folders that fit, and then stays out while anything is excluded', () => {
  box.folder('client/api');
  write(box.folder('client-api'), 'a.jsonl');
  box.settings({ exclude: ['~/client'] });
  expect(harvest()).toMatchObject({ added: 0, skipped: 2 });
  box.settings({});
  harvest();
  expect(box.frames()[0].project).toBe('source:cursor');
});

it('counts no call in the database that was rejected or failed', () => {
  const outcomes = {
    done: { status: 'completed', userDecision: 'accepted' },
    rejected: { status: 'completed', userDecision: 'rejected' },
    skipped: { status: 'completed', additionalData: { status: 'rejected' } },
    failed: { status: 'error' },
    cancelled: { status: 'cancelled' },
  };
  const calls = Object.entries(outcomes).flatMap(([word, outcome]) =>
    ['edit_file_v2', 'run_terminal_cmd'].map((name) => ({
      type: 2,
      toolFormerData: {
        name,
        params: JSON.stringify({ relativeWorkspacePath: word, command: word }),
        ...outcome,
      },
    })),
  );
  const conversation = [{ type: 1, text: 'Go.' }, ...calls, { type: 2, text: 'Partly done.' }];
  const db = openDatabase(box.write(cursorHistory.roots(box.env).at(-1), ''), {
    readOnly: false,
    timeout: 0,
  });
  db.exec('CREATE TABLE cursorDiskKV (key TEXT UNIQUE, value BLOB)');
  db.prepare("INSERT INTO cursorDiskKV VALUES ('composerData:a', ?)").run(JSON.stringify({ conversation }));
  db.close();
  harvest();
  expect(box.frames()[1]).toMatchObject({ files: ['done'], commands: ['done'] });
});

it('fills the gaps from the database, which it only reads', () => {
  const shop = box.folder('shop');
  write(shop, 'covered.jsonl');
  const path = cursorHistory.roots(box.env).at(-1);
  box.write(
    join(dirname(path), '../workspaceStorage/w/workspace.json'),
    JSON.stringify({ folder: pathToFileURL(shop) }),
  );
  const db = openDatabase(box.write(path, ''), { readOnly: false, timeout: 0 });
  db.exec(
    "CREATE TABLE cursorDiskKV (key TEXT UNIQUE, value BLOB); CREATE TABLE composerHeaders AS SELECT 'old' composerId, 'w' workspaceId",
  );
  const inline = (...said) => ({
    createdAt: 1e12,
    conversation: said.map((words, index) => ({ type: 1 + (index % 2), text: words })),
  });
  const rows = {
    'composerData:covered': inline('In other words.', 'So it is.'),
    'composerData:helper': inline("A subagent's task.", 'Its answer.'),
    'composerData:new': {
      workspaceIdentifier: { uri: { fsPath: shop } },
      subagentComposerIds: ['helper'],
      fullConversationHeadersOnly: ['z', 'broken', 'tool', 'a'].map((bubbleId) => ({ bubbleId })),
    },
    'bubbleId:new:z': { type: 1, text: 'New.', createdAt: '2026-01-01T00:00:00Z' },
    'bubbleId:new:tool': {
      type: 2,
      toolFormerData: { name: 'run_terminal_command_v2', params: '{"command":"make"}' },
    },
    'bubbleId:new:a': { type: 2, text: 'Newer.' },
    'composerData:old': inline('Old.', 'Older.'),
  };
  const insert = db.prepare('INSERT INTO cursorDiskKV VALUES (?, ?)');
  for (const [key, value] of Object.entries(rows)) insert.run(key, Buffer.from(JSON.stringify(value)));
  insert.run('composerData:null', null);
  insert.run('bubbleId:new:broken', '{');
  db.close();

  const before = readFileSync(path);
  expect([harvest().added, harvest().added]).toEqual([6, 0]);
  expect(contents().slice(2, 6)).toEqual(['New.', 'Newer.', 'Old.', 'Older.']);
  expect(
    box
      .frames()
      .slice(2, 6)
      .map(({ project }) => project),
  ).toEqual(Array(4).fill(shop));
  expect([box.frames()[3].commands, readFileSync(path).equals(before)]).toEqual([['make'], true]);
});
