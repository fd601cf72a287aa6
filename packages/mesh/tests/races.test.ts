import { spawn } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, it, onTestFinished } from 'vitest';
import { box } from '#testing/isolate';
import { builtCommand, REPO } from '#testing/sandbox';
import { bundleScripts } from '../../../scripts/build/bundle';
import { listLocks } from '../src/locks';
import { createTask, listTasks } from '../src/tasks';
import { as, inMesh, shop } from './kit';

const ROUNDS = 5;

/** The processes are started once and then set off together, so that they really do meet in the database. */
async function startRacers(count) {
  await bundleScripts(box.folder('racer'), { racer: join(REPO, 'packages/mesh/tests/racer.ts') });
  symlinkSync(
    join(dirname(builtCommand('hive-mind-cli')), 'prebuilds'),
    box.path('racer/prebuilds'),
    'junction',
  );
  return Array.from({ length: count }, (_, index) => {
    const child = spawn(process.execPath, [box.path('racer/racer.cjs'), `racer-${index}`], {
      cwd: shop(),
      env: box.env,
    });
    onTestFinished(() => child.kill());
    const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    return async (...order) => {
      child.stdin.write(`${JSON.stringify(order)}\n`);
      return JSON.parse((await answers.next()).value);
    };
  });
}

it('lets exactly one of 32 processes win each lock and each task, and deals 200 tasks once each to 16', async () => {
  const racers = await startRacers(32);
  async function race(order, field) {
    const results = await Promise.all(racers.map((racer, index) => racer(...order(index))));
    const winner = `racer-${results.findIndex(({ won }) => won)}`;
    expect(results.filter(({ won }) => !won)).toEqual(
      Array(31).fill(expect.objectContaining({ [field]: winner })),
    );
    return winner;
  }

  // The first round also races to create the database.
  for (let round = 0; round < ROUNDS; round++) {
    const spellings = [`src${round}/a.ts`, `./SRC${round}/a.ts`, `src${round}/`];
    const holder = await race((index) => ['acquireLock', spellings[index % 3]], 'holder');
    const { id } = as('ada')(createTask, { title: 'Mine' });
    const owner = await race(() => ['claimTask', id], 'owner');
    expect([inMesh(listLocks)[round].holder, inMesh(listTasks)[round].owner]).toEqual([holder, owner]);
  }

  const created = as('ada')((mesh, peer) =>
    Array.from({ length: 200 }, () => createTask(mesh, peer, { title: 'Any' }).id),
  );
  const dealt = await Promise.all(
    racers.slice(0, 16).map(async (racer) => {
      const own = [];
      let result = await racer('claimNextTask');
      for (; result.won; result = await racer('claimNextTask')) own.push(result.won);
      expect(result).toEqual({});
      return own;
    }),
  );
  expect(dealt.flat().sort((a, b) => a - b)).toEqual(created);
  for (const { id, owner } of inMesh(listTasks).slice(ROUNDS))
    expect(dealt[owner.split('-')[1]]).toContain(id);
}, 180_000);
