import { utimesSync } from 'node:fs';
import { redactAgain } from '@hive-mind/core';
import { expect, test } from 'vitest';
import { settle, useServer } from './kit';

const server = useServer();

test.each(['its file', 'its commit'])(
  'an older copy of a document, by the date of %s, replaces nothing',
  async (dating) => {
    const [laptop, desktop] = await server.machines('laptop', 'desktop');
    const harvest = (machine) => machine.cli(['harvest', 'kiln.md', '--json'], { cwd: machine.shop }).json;
    laptop.write('code/shop/kiln.md', 'The kiln is fired on Mondays.');
    harvest(laptop);
    laptop.pin(laptop.records()[0].id);
    await settle(laptop, desktop);

    const path = desktop.write('code/shop/kiln.md', 'The kiln is fired on Thursdays.');
    const lastWeek = new Date(Date.now() - 7 * 86_400_000);
    if (dating === 'its file') utimesSync(path, lastWeek, lastWeek);
    else {
      desktop.env.GIT_COMMITTER_DATE = lastWeek.toISOString();
      desktop.git(desktop.shop, 'add', '.');
      desktop.git(desktop.shop, 'commit', '-m', 'Add the kiln');
    }
    expect(Object.keys(harvest(desktop).reasons)).toEqual([expect.stringContaining('older copy')]);
    await settle(laptop, desktop);
    for (const machine of [laptop, desktop])
      expect(machine.records()).toMatchObject([
        { content: expect.stringContaining('Mondays'), pinned: true },
      ]);

    desktop.write('code/shop/kiln.md', 'The kiln is fired on Fridays.');
    harvest(desktop);
    await settle(desktop, laptop);
    expect(laptop.texts()).toEqual(['The kiln is fired on Fridays.']);
  },
);

test.each([true, false])(
  'a note that is saved again after a forget holds everywhere; synced between: %s',
  async (isSynced) => {
    const [laptop, desktop] = await server.machines('laptop', 'desktop');
    const remember = (machine) =>
      machine.cli(['remember', 'Deploy on Tuesdays.', '--json'], { cwd: machine.shop }).json.ids[0];
    const id = remember(laptop);
    await settle(laptop, desktop);
    laptop.forget(id);
    if (isSynced) await settle(laptop, desktop);
    remember(desktop);
    await settle(laptop, desktop);
    await settle(laptop, desktop);
    expect([laptop.texts(), desktop.texts()]).toEqual([['Deploy on Tuesdays.'], ['Deploy on Tuesdays.']]);
  },
);

test('a save that a machine hears of late does not undo the forget that came after it', async () => {
  const [laptop, desktop, box] = await server.machines('laptop', 'desktop', 'box');
  const id = laptop.remember('The walrus note.');
  await settle(laptop, desktop, box);
  laptop.forget(id);
  desktop.remember('The walrus note.');
  await settle(desktop, box);
  await settle(laptop, desktop);
  laptop.forget(laptop.records()[0].id);
  await settle(laptop, desktop, box);
  expect([laptop.texts(), desktop.texts(), box.texts()]).toEqual([[], [], []]);
  expect(server.dump()).not.toContain('walrus');
});

test('an upgrade that redacts a note does not count as saving it again', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  const id = laptop.remember('The walrus note.');
  await settle(laptop, desktop);
  laptop.forget(id);
  desktop.with((memory) => {
    const missed = 'The walrus has POSTGRES_PASSWORD: supersecretpassword';
    memory.writable(memory.globalPath).run('UPDATE frames SET content = ?', missed);
    expect(redactAgain(memory).redacted).toBe(1);
  });
  await settle(laptop, desktop);
  expect([laptop.texts(), desktop.texts()]).toEqual([[], []]);
});
