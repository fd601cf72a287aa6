import { renameSync, rmSync } from 'node:fs';
import { isolateProject, mergeProjects, undoIsolation } from '@hive-mind/cli';
import { resolveProject } from '@hive-mind/shim-core/internal';
import { expect, test } from 'vitest';
import { folderAt } from '#testing/memory';
import { choose, describeScope, removeFromServer } from '../../src/projects';
import { turnOff, turnOn } from '../../src/setup';
import { syncStatus } from '../../src/status';
import { NOTHING, SHOP, settle, useServer } from './kit';

const server = useServer();
const decide = (machine, choice, ...names) =>
  choose(folderAt(machine.dataDir), choice, names, resolveProject(machine.home));
const reasonFor = async (machine, key) =>
  (await describeScope(folderAt(machine.dataDir))).find(({ project }) => project === key).reason;

test('a project with no remote stays, and its name with it, until it gains one or is included', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  const [draft, diary] = [laptop.repo('draft'), laptop.folder('diary')];
  laptop.note('In the draft.', { cwd: draft });
  const id = laptop.note('In the diary.', { cwd: diary });
  laptop.note('I like tea.', { personal: true });
  await settle(laptop, desktop);
  expect(desktop.texts()).toEqual(['I like tea.']);
  expect(server.dump()).not.toMatch(new RegExp(`draft|diary|${id}`));

  laptop.git(draft, 'remote', 'add', 'origin', 'https://example.com/acme/draft.git');
  await settle(laptop, desktop);
  expect(desktop.records().find(({ content }) => content === 'In the draft.').project).toBe(
    'example.com/acme/draft',
  );
  await decide(laptop, 'include', diary);
  await settle(laptop, desktop);
  expect(desktop.record(id).project).toBe(diary);
});

test('a change of scope makes no old frame look unsent, and hides no wipe of the server', async () => {
  const [laptop] = await server.machines('laptop');
  laptop.note('In the shop.');
  await laptop.sync();
  await decide(laptop, 'include', 'personal');
  expect(await syncStatus(folderAt(laptop.dataDir))).toMatchObject({ to_push: 0, from_start: true });
  await server.query('DROP SCHEMA hive_mind CASCADE');
  await decide(laptop, 'exclude', SHOP);
  await turnOn(folderAt(laptop.dataDir), server.url());
  expect(await laptop.sync()).toMatchObject({ restored: true, pushed: NOTHING });
  await decide(laptop, 'include', SHOP);
  expect((await laptop.sync()).pushed.frames).toBe(1);
});

test('a remote that is a folder counts', async () => {
  const [laptop] = await server.machines('laptop');
  laptop.note('Shared by a mount.', { cwd: laptop.repo('tool', '/mnt/git/tool.git') });
  expect((await laptop.sync()).pushed.frames).toBe(1);
});

test('a folder that was excluded stays so when it gains a remote, or is merged into a project that is synced', async () => {
  const [laptop] = await server.machines('laptop');
  const [draft, old] = [laptop.repo('draft'), laptop.repo('old', 'https://example.com/acme/old')];
  for (const cwd of [draft, old]) laptop.note('Not for the server.', { cwd });
  await decide(laptop, 'exclude', draft, 'old');
  laptop.git(draft, 'remote', 'add', 'origin', 'https://example.com/acme/draft.git');
  laptop.with((memory) => mergeProjects(memory, resolveProject(old), resolveProject(laptop.shop)));
  expect((await laptop.sync()).pushed).toEqual(NOTHING);
});

test('an excluded project goes neither way, and catches up in both when it is included again', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  await decide(desktop, 'exclude', 'git@example.com:acme/shop.git');
  laptop.note('From the laptop.');
  desktop.note('From the desktop.');
  await settle(laptop, desktop);
  expect([laptop.texts(), desktop.texts()]).toEqual([['From the laptop.'], ['From the desktop.']]);
  await decide(desktop, 'include', 'shop');
  await settle(desktop, laptop);
  expect([laptop.texts().length, desktop.texts().length]).toEqual([2, 2]);
});

test('`only` leaves out every other project, personal notes too, until it is undone', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  await decide(desktop, 'only', SHOP);
  laptop.note('In the shop.');
  laptop.note('I like tea.', { personal: true });
  desktop.note('In the tool.', { cwd: desktop.repo('tool', 'https://example.com/acme/tool') });
  await settle(laptop, desktop);
  expect(desktop.texts()).toEqual(['In the shop.', 'In the tool.']);
  expect(laptop.texts()).toEqual(['I like tea.', 'In the shop.']);
  await decide(desktop, 'only');
  await settle(desktop, laptop);
  expect([laptop.texts().length, desktop.texts().length]).toEqual([3, 3]);
});

test('the "exclude" setting keeps the sessions of a folder from leaving, and its project from arriving', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  laptop.note('In the shop.');
  laptop.say('prompt', 'In its vault.', { cwd: laptop.folder('code/shop/vault') });
  laptop.set({ exclude: [`${laptop.shop}/vault`] });
  desktop.set({ exclude: [desktop.shop] });
  await settle(laptop, desktop);
  expect(server.dump()).not.toContain('vault');
  expect(desktop.texts()).toEqual([]);
  desktop.set({ exclude: [desktop.folder('code/shop/vault')] });
  await desktop.sync();
  expect(desktop.texts()).toEqual(['In the shop.']);
});

test('under "allow", a project arrives once it has an allowed clone', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  laptop.note('In the shop.');
  laptop.note('I like tea.', { personal: true });
  desktop.set({ allow: [desktop.path('code')] });
  await settle(laptop, desktop);
  expect(desktop.texts()).toEqual(['I like tea.']);
  desktop.note('Cloned here.');
  await desktop.sync();
  expect(desktop.texts()).toEqual(['Cloned here.', 'I like tea.', 'In the shop.']);
});

test('a project that is limited to some hosts leaves only if it is included, and what arrives is limited too', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  desktop.set({ project_hosts: { [desktop.shop]: ['codex'] } });
  desktop.note('From the desktop.');
  laptop.note('The walrus is from the laptop.');
  await settle(laptop, desktop);
  expect(await reasonFor(desktop, SHOP)).toBe('limited to hosts');
  expect(laptop.texts()).toHaveLength(1);
  const recall = (host) =>
    desktop.cli(['mcp', 'call', 'recall_memory', '--host', host, '--args', '{"query":"walrus"}'], {
      cwd: desktop.shop,
    }).stdout;
  expect(recall('codex')).toContain('from the laptop');
  expect(recall('cursor')).not.toContain('from the laptop');
  await decide(desktop, 'include', SHOP);
  await settle(desktop, laptop);
  expect(laptop.texts()).toHaveLength(2);
});

test('an exclusion that is made during a long sync stops the rest', async () => {
  const [laptop] = await server.machines('laptop');
  for (let n = 0; n < 600; n++) laptop.say('prompt', `Question ${n}`);
  const { pushed } = await laptop.sync({ onProgress: () => laptop.set({ exclude: [laptop.shop] }) });
  expect(pushed.frames).toBe(500);
});

test('a project that is taken off the server stays on each machine, and only the one that took it off puts it back', async () => {
  const [laptop, desktop, box] = await server.machines('laptop', 'desktop', 'box');
  const id = laptop.note('From the laptop.');
  desktop.note('From the desktop.');
  await settle(laptop, desktop);
  await decide(laptop, 'exclude', SHOP);
  expect(await removeFromServer(folderAt(laptop.dataDir), [SHOP])).toBe(2);
  desktop.pin(id);
  await decide(desktop, 'include', SHOP);
  await settle(laptop, desktop, box);
  expect(server.dump()).not.toMatch(/From the|acme/);
  expect([laptop, desktop, box].map((machine) => machine.texts().length)).toEqual([2, 2, 0]);

  await decide(laptop, 'include', SHOP);
  await settle(laptop, desktop, box);
  expect(
    box
      .records()
      .map(({ machine, pinned }) => [machine, pinned])
      .sort(),
  ).toEqual([
    ['desktop', false],
    ['laptop', true],
  ]);
});

test('what a machine does while sync is off travels when it is on again', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  const [gone, pinned] = [laptop.note('To forget.'), laptop.note('To pin.')];
  await settle(laptop, desktop);
  await turnOff(folderAt(laptop.dataDir));
  const leftovers = laptop.with((memory) =>
    memory.existing()[0].all("SELECT name FROM sqlite_schema WHERE name GLOB 'sync*'"),
  );
  expect(leftovers).toEqual([]);
  laptop.forget(gone);
  laptop.pin(pinned);
  expect((await turnOn(folderAt(laptop.dataDir), server.url())).machine).toBe('laptop');
  await settle(laptop, desktop);
  expect(desktop.records()).toMatchObject([{ content: 'To pin.', pinned: true }]);
});

test('isolating a project, and undoing that, loses no change and sends nothing twice', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  const id = laptop.note('Before.');
  await settle(laptop, desktop);
  laptop.pin(id);
  laptop.with((memory) => isolateProject(memory, resolveProject(laptop.shop)));
  laptop.note('Isolated.');
  expect((await laptop.sync()).pushed).toEqual({ ...NOTHING, frames: 1, pins: 1 });
  laptop.note('Still isolated.');
  laptop.with((memory) => undoIsolation(memory, resolveProject(laptop.shop)));
  expect((await laptop.sync()).pushed).toEqual({ ...NOTHING, frames: 1 });
});

test("an isolated project's memory waits while its folder is away, and comes back if its store is deleted", async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  desktop.with((memory) => isolateProject(memory, resolveProject(desktop.shop)));
  const gone = laptop.note('The walrus note.');
  await settle(laptop, desktop);
  renameSync(desktop.shop, `${desktop.shop}-away`);
  laptop.forget(gone);
  laptop.note('The narwhal note.');
  await settle(laptop, desktop);
  expect(desktop.texts()).toEqual([]);

  renameSync(`${desktop.shop}-away`, desktop.shop);
  await desktop.sync();
  expect(desktop.texts()).toEqual(['The narwhal note.']);
  rmSync(`${desktop.shop}/.hive-mind`, { recursive: true });
  await desktop.sync();
  expect(desktop.filesHolding('narwhal', desktop.home)).toEqual([
    'code/shop/.git/hive-mind.spare',
    'code/shop/.hive-mind/workspace.mind',
  ]);
});
