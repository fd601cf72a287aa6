import { existsSync } from 'node:fs';
import { saveNote, serve, tryLock } from '@hive-mind/core';
import { PERSONAL, SAVED_BY_USER } from '@hive-mind/shim-core/internal';
import { expect, test } from 'vitest';
import { box } from '#testing/isolate';
import { folderAt, openAsUser } from '#testing/memory';
import { describeScope } from '../src/projects';
import { removeSyncFiles } from '../src/state';
import { sync } from '../src/sync';
import { syncPath } from '../src/wake';

test('with sync off, a store has no log, and a turn leaves no file of sync', () => {
  box.settings({ sync_after_session: true });
  const memory = openAsUser(box.dataDir);
  saveNote(memory, { ...SAVED_BY_USER, text: 'I like tea.', source: 'cli', project: { key: PERSONAL } });
  expect(
    memory.writable(memory.globalPath).all("SELECT name FROM sqlite_schema WHERE name GLOB 'sync*'"),
  ).toEqual([]);
  memory.close();
  serve(folderAt(box.dataDir), { op: 'drain' });
  expect(existsSync(box.path('.hive-mind/sync'))).toBe(false);
});

test('with sync off, the commands say so', () => {
  expect(box.cli(['sync'])).toMatchObject({ code: 1, stderr: expect.stringContaining('sync init <url>') });
  expect(box.cli(['sync', 'status', '--json']).json).toEqual({ on: false });
  expect(box.cli(['sync', 'off', '--json']).json.was_on).toBe(false);
  expect(box.files()).toEqual([]);
});

test('a lock has one holder, and a turn that ends under it only leaves word', () => {
  box.settings({ sync_after_session: true });
  box.write(syncPath(box.dataDir, 'server'), '{}');
  const path = syncPath(box.dataDir, 'backgroundLock');
  const release = tryLock(path);
  expect(tryLock(path)).toBeUndefined();
  serve(folderAt(box.dataDir), { op: 'drain' });
  expect(existsSync(syncPath(box.dataDir, 'due'))).toBe(true);
  release();
  const again = tryLock(path);
  expect(again).toBeDefined();
  again();
});

test.each(['{"exclude": ["a"', '{"exclude": "a"}', ''])(
  'damaged choices stop everything: %j',
  async (text) => {
    box.write(syncPath(box.dataDir, 'choices'), text);
    await expect(describeScope(folderAt(box.dataDir))).rejects.toThrow('choices.json is damaged');
  },
);

test('choices that an editor saved with a byte order mark are read', async () => {
  box.write(syncPath(box.dataDir, 'choices'), '\ufeff{"exclude": ["personal"]}\r\n');
  expect(await describeScope(folderAt(box.dataDir))).toMatchObject([
    { project: PERSONAL, reason: 'excluded' },
  ]);
});

test('a damaged address is not filled in from defaults', async () => {
  box.write(syncPath(box.dataDir, 'server'), '{"host": "127.0.0.1", "port": 1}');
  await expect(sync(folderAt(box.dataDir))).rejects.toThrow('server.json is damaged');
});

test("a purge removes sync's files, and no others", () => {
  for (const name of ['server.json', 'server.json.12.tmp', 'run.lock', 'theirs.txt'])
    box.write(`.hive-mind/sync/${name}`, '');
  removeSyncFiles(box.dataDir);
  expect(box.files(box.dataDir)).toEqual(['sync/theirs.txt']);

  box.write('other/sync/choices.json', '{}');
  removeSyncFiles(box.path('other'));
  expect(existsSync(box.path('other/sync'))).toBe(false);
});
