import { copyFileSync } from 'node:fs';
import { isolateProject, mergeProjects } from '@hive-mind/cli';
import { backupPath } from '@hive-mind/core';
import { compileWiki, updateGraph } from '@hive-mind/knowledge';
import { resolveProject, SAVED_BY_AGENT } from '@hive-mind/shim-core/internal';
import { expect, test } from 'vitest';
import { SHOP, settle, useServer } from './kit';

const server = useServer();
const SECRET = 'The walrusgate merger closes in March.';

test('forgetting erases the text on the server, and in every file of a machine that was offline', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  const id = laptop.note(SECRET, SAVED_BY_AGENT);
  laptop.note('We decided to keep prices in cents.');
  await settle(laptop, desktop);
  desktop.with((memory) => {
    updateGraph(memory.allViews());
    compileWiki(memory, memory.allViews());
  });
  copyFileSync(`${desktop.dataDir}/global.mind`, backupPath(desktop.dataDir, 'global.mind'));
  desktop.write('.hive-mind/spool/set-aside/1700000000000-1.json', `{"content":"${SECRET}`);
  const holders = new Set(desktop.filesHolding('walrusgate').map((file) => file.split('/')[0]));
  expect([...holders]).toEqual(['backups', 'global.mind', 'global.mind.spare', 'spool', 'wiki']);

  laptop.forget(id);
  await laptop.sync();
  expect(server.dump()).not.toContain('walrusgate');
  // What it does to its copy while offline must not bring it back.
  desktop.pin(id);
  desktop.note(SECRET, { ...SAVED_BY_AGENT, importance: 'normal' });
  expect(await desktop.sync()).toMatchObject({ pulled: { removals: 1 }, unscrubbed: [] });
  expect(desktop.filesHolding('walrusgate')).toEqual([]);
  expect(desktop.filesHolding('prices in cents').some((file) => file.startsWith('wiki'))).toBe(true);
  expect(server.dump()).not.toContain('walrusgate');
  desktop.note(SECRET, SAVED_BY_AGENT);
  expect(desktop.filesHolding('walrusgate')).toEqual([]);
});

test('a file that cannot be scrubbed is named, and a background run keeps the name for the user', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  const id = laptop.note(SECRET);
  await settle(laptop, desktop);
  const damaged = desktop.write(backupPath(desktop.dataDir, 'damaged', 'global.mind'), SECRET);
  laptop.forget(id);
  await laptop.sync();
  await desktop.sync({ inBackground: true });
  await desktop.sync({ inBackground: true });
  expect(desktop.cli(['sync', 'status']).stdout).toContain(damaged);
  expect(desktop.cli(['sync']).stderr).toContain(damaged);
});

test('what was forgotten before it was sent leaves no trace there, and is still erased if another machine has it', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  const id = laptop.note(SECRET);
  desktop.note(SECRET);
  laptop.forget(id);
  await laptop.sync();
  expect(server.dump()).not.toContain(id);

  await settle(desktop, laptop);
  expect([laptop.texts(), desktop.texts()]).toEqual([[], []]);
  expect(server.dump()).not.toContain('walrusgate');
});

test('a tombstone is sent and obeyed although its project is no longer synced', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  const id = laptop.note(SECRET);
  await settle(laptop, desktop);
  for (const machine of [laptop, desktop]) expect(machine.cli(['sync', 'exclude', SHOP]).code).toBe(0);
  laptop.forget(id);
  await settle(laptop, desktop);
  expect(desktop.filesHolding('walrusgate')).toEqual([]);
  expect(server.dump()).not.toContain('walrusgate');
});

test('and although the server no longer has the frame', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  const id = laptop.note(SECRET);
  await settle(laptop, desktop);
  expect(laptop.cli(['sync', 'exclude', SHOP, '--delete', '--json']).json.deleted).toBe(1);
  laptop.forget(id);
  await settle(laptop, desktop);
  expect(desktop.texts()).toEqual([]);
});

test('a pull that is cut short still erases what it had heard of', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  const id = laptop.note(SECRET);
  await settle(laptop, desktop);
  laptop.forget(id);
  await laptop.sync();
  const onProgress = () => {
    throw new Error('cut');
  };
  await expect(desktop.sync({ onProgress })).rejects.toThrow('cut');
  expect(desktop.filesHolding('walrusgate')).toEqual([]);
});

test("it reaches a project's own store", async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  desktop.with((memory) => isolateProject(memory, resolveProject(desktop.shop)));
  const id = laptop.note(SECRET);
  await settle(laptop, desktop);
  expect(desktop.filesHolding('walrusgate', desktop.home)).toEqual([
    'code/shop/.git/hive-mind.spare',
    'code/shop/.hive-mind/workspace.mind',
  ]);
  laptop.forget(id);
  await settle(laptop, desktop);
  expect(desktop.filesHolding('walrusgate', desktop.home)).toEqual([]);
});

test.each(['the machine that merged', 'another'])(
  'a note that two merged projects held goes under both ids, if %s forgets it',
  async (who) => {
    const [laptop, desktop] = await server.machines('laptop', 'desktop');
    const old = laptop.repo('code/old', 'https://example.com/acme/old');
    const ids = [laptop.note(SECRET), laptop.note(SECRET, { cwd: old })];
    await settle(laptop, desktop);
    laptop.with((memory) => mergeProjects(memory, resolveProject(old), resolveProject(laptop.shop)));
    await settle(laptop, desktop);
    expect([laptop.texts().length, desktop.texts().length]).toEqual([1, 2]);

    if (who === 'another') desktop.forget(ids.find((id) => !laptop.record(id)));
    else laptop.forget(laptop.records()[0].id);
    await settle(desktop, laptop);
    expect([laptop.texts(), desktop.texts()]).toEqual([[], []]);
    expect(server.dump()).not.toContain('walrusgate');
  },
);
