import { copyFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isolateProject } from '@hive-mind/cli';
import { backupPath, correct, removeMany } from '@hive-mind/core';
import { resolveProject } from '@hive-mind/shim-core/internal';
import { expect, test } from 'vitest';
import { folderAt } from '#testing/memory';
import { turnOff } from '../../src/setup';
import { settle, useServer } from './kit';

const server = useServer();

const ORIGINAL = 'Deploy on Tuesdays.';
const correctOn = (machine, id, text) => machine.with((memory) => correct(memory, id, text, 'cli')).id;
const pinsOn = (machine) => machine.records().flatMap(({ pinned, content }) => (pinned ? content : []));

/** Two machines that both hold a correction, which has the pin of the note that it corrects. */
async function corrected() {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  const id = laptop.remember(ORIGINAL);
  laptop.pin(id);
  const correction = correctOn(laptop, id, 'Deploy on Fridays.');
  await settle(laptop, desktop);
  return { laptop, desktop, id, correction };
}

test.each([
  ['nothing', () => {}, [ORIGINAL]],
  ['an unpin', (laptop, id) => laptop.pin(id, false), []],
  ['another correction', (laptop, id) => correctOn(laptop, id, 'Deploy on Mondays.'), ['Deploy on Mondays.']],
])('a forgotten correction gives its pin back only once; after it came %s', async (_, act, expected) => {
  const { laptop, desktop, id, correction } = await corrected();
  laptop.forget(correction);
  act(laptop, id);
  await settle(laptop, desktop);
  for (const machine of [laptop, desktop]) expect(pinsOn(machine)).toEqual(expected);
});

test('a correction that was unpinned just before it was forgotten has no pin to give back', async () => {
  const { laptop, desktop, correction } = await corrected();
  laptop.pin(correction, false);
  laptop.forget(correction);
  await settle(laptop, desktop);
  for (const machine of [laptop, desktop]) expect(pinsOn(machine)).toEqual([]);
});

test('a pin that the forgetting machine had not heard of goes with the correction', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  const correction = correctOn(laptop, laptop.remember(ORIGINAL), 'Deploy on Fridays.');
  await settle(laptop, desktop);
  desktop.pin(correction);
  laptop.forget(correction);
  await settle(laptop, desktop);
  for (const machine of [laptop, desktop]) expect(pinsOn(machine)).toEqual([]);
});

test('the pin comes back although the machine that forgot sent only its tombstones', async () => {
  const { laptop, desktop, correction } = await corrected();
  laptop.forget(correction);
  await turnOff(folderAt(laptop.dataDir), {});
  await settle(desktop);
  expect(pinsOn(desktop)).toEqual([ORIGINAL]);
});

test('the pin comes back although the original had expired where the correction was forgotten', async () => {
  const { laptop, desktop, id, correction } = await corrected();
  desktop.with((memory) => removeMany(memory, memory.require(id).store, [id], 'expired'));
  await settle(laptop, desktop);
  desktop.forget(correction);
  await settle(laptop, desktop);
  expect(pinsOn(laptop)).toEqual([ORIGINAL]);
});

test.each([
  ['the later first', ({ laptop, first, second }) => [second, first].map(laptop.forget)],
  ['the earlier first', ({ laptop, first, second }) => [first, second].map(laptop.forget)],
  [
    'one on each machine',
    ({ laptop, desktop, first, second }) => [laptop.forget(second), desktop.forget(first)],
  ],
])('the pin comes back when two corrections in a row are forgotten, %s', async (_, forgetBoth) => {
  const { laptop, desktop, correction: first } = await corrected();
  const second = correctOn(laptop, first, 'Deploy on Mondays.');
  await settle(laptop, desktop);
  forgetBoth({ laptop, desktop, first, second });
  await settle(laptop, desktop);
  await settle(laptop, desktop);
  for (const machine of [laptop, desktop]) expect(pinsOn(machine)).toEqual([ORIGINAL]);
});

test("the pin comes back when sync finishes a forget that had not reached a project's own store", async () => {
  const { laptop, desktop, correction } = await corrected();
  laptop.with((memory) => isolateProject(memory, resolveProject(laptop.shop)));
  laptop.with((memory) => removeMany(memory, memory.writable(memory.globalPath), [correction], 'forgotten'));
  await settle(laptop, desktop);
  for (const machine of [laptop, desktop]) expect(pinsOn(machine)).toEqual([ORIGINAL]);
});

test.each([
  ['a backup of ours', ({ dataDir }) => backupPath(dataDir, 'global.mind')],
  ["a copy of the user's", ({ shop }) => join(shop, 'copy.mind')],
])('an unpin holds when %s from before the forget is put back', async (_, pathOn) => {
  const { laptop, desktop, id, correction } = await corrected();
  const copy = pathOn(desktop);
  desktop.with((memory) => memory.writable(memory.globalPath).run('VACUUM INTO ?', copy));
  laptop.forget(correction);
  laptop.pin(id, false);
  await settle(laptop, desktop);
  const store = join(desktop.dataDir, 'global.mind');
  for (const ending of ['', '-wal', '-shm']) rmSync(store + ending, { force: true });
  copyFileSync(copy, store);
  await settle(laptop, desktop);
  for (const machine of [laptop, desktop]) expect(pinsOn(machine)).toEqual([]);
});
