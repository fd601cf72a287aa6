import { isolateProject } from '@hive-mind/cli';
import { allRecords, correct, readerOf, viewsFor } from '@hive-mind/core';
import { resolveProject } from '@hive-mind/shim-core/internal';
import { expect, test } from 'vitest';
import { folderAt } from '#testing/memory';
import { newcomer } from '../../../core/src/context/audience';
import { describeScope } from '../../src/projects';
import { syncStatus } from '../../src/status';
import { SHOP, settle, useServer } from './kit';

const server = useServer();

test.each([
  ['open', 'secret'],
  ['secret', 'open'],
])('each note is judged by its own folder, and counted so: %s, then %s', async (...order) => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  const folders = { open: laptop.shop, secret: laptop.folder('code/shop/secret') };
  const ids = Object.fromEntries(
    order.map((name) => [name, laptop.note(`The ${name} plan.`, { cwd: folders[name] })]),
  );
  laptop.with((memory) => correct(memory, ids.secret, 'The other secret plan.', 'cli'));
  laptop.with((memory) => isolateProject(memory, resolveProject(laptop.shop)));
  laptop.set({ exclude: [folders.secret] });

  expect((await describeScope(folderAt(laptop.dataDir))).filter(({ project }) => project === SHOP)).toEqual([
    { project: SHOP, frames: 1, leaves: true },
    { project: SHOP, frames: 2, leaves: false, reason: 'folder excluded' },
  ]);
  expect(await syncStatus(folderAt(laptop.dataDir))).toMatchObject({ to_push: 1 });
  await settle(laptop, desktop);
  expect(desktop.texts()).toEqual(['The open plan.']);
  expect(server.dump()).not.toContain('secret');
});

test('a turn stays if it was taken in an excluded folder, or its session began there', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  const secret = laptop.folder('code/shop/secret');
  const turns = [
    ['Begun in the open.', 'one', laptop.shop],
    ['Went into the secret.', 'one', secret],
    ['Begun in the secret.', 'two', secret],
    ['Came out of the secret.', 'two', laptop.shop],
  ];
  for (const [text, sessionId, cwd] of turns) laptop.record(laptop.say('prompt', text, { sessionId, cwd }));
  laptop.set({ exclude: [secret] });
  await settle(laptop, desktop);
  expect(desktop.texts()).toEqual(['Begun in the open.']);
});

test('a limit that names a folder holds for memory that arrives before any is saved there', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  const blog = desktop.repo('code/blog', 'git@example.com:acme/blog.git');
  laptop.note('Refunds go through the ledger queue.');
  desktop.set({
    project_hosts: { [desktop.shop]: ['codex'] },
    linked_projects: { 'example.com/acme/blog': [SHOP] },
  });
  await settle(laptop, desktop);
  const readBy = (host, allProjects) =>
    desktop.with((memory) => {
      const audience = { ...newcomer(resolveProject(blog)), host, allProjects };
      return memory.as(
        readerOf(audience),
        () => [...allRecords(viewsFor(memory, audience, { linked: true }))].length,
      );
    });
  for (const allProjects of [false, true])
    expect([readBy('codex', allProjects), readBy('claude-code', allProjects)]).toEqual([1, 0]);
});

test('a purge is refused until the server has heard of what was forgotten', async () => {
  const [laptop] = await server.machines('laptop');
  const id = laptop.note('The vault code is in the blue drawer.');
  await laptop.sync();
  laptop.forget(id);
  for (const command of ['hive-mind', 'claude-code-hooks']) {
    const refused = laptop.command(command, ['uninstall', '--purge', '--yes']);
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('`hive-mind sync off` first') });
  }
  await laptop.sync();
  expect(server.dump()).not.toContain('blue drawer');
  expect(laptop.command('hive-mind', ['uninstall', '--purge', '--yes']).code).toBe(0);
  expect(laptop.files(laptop.dataDir)).toEqual([]);
});
