import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tryLock } from '@hive-mind/core';
import { createCliBridge } from '@hive-mind/shim-core/internal';
import { expect, onTestFinished, test, vi } from 'vitest';
import { folderAt } from '#testing/memory';
import { builtCommand } from '#testing/sandbox';
import { syncInBackground } from '../../src/background';
import { readState, writeState } from '../../src/state';
import { syncPath } from '../../src/wake';
import { useServer } from './kit';

const server = useServer();
const onServer = async () => (await server.query('SELECT FROM hive_mind.entries')).length;

function isIdle({ dataDir }) {
  if (existsSync(syncPath(dataDir, 'due'))) return false;
  // A hook starts the process again if it finds the lock taken like this, and here none is due.
  const release = tryLock(syncPath(dataDir, 'backgroundLock'));
  release?.();
  return Boolean(release);
}

/** Gives the way to end a turn in the installed hooks. */
function install(machine) {
  machine.folder('.claude');
  expect(machine.command('claude-code-hooks', ['install', '--force']).code).toBe(0);
  return (text) => {
    const payload = {
      hook_event_name: 'Stop',
      session_id: 's',
      prompt_id: text,
      cwd: machine.shop,
      last_assistant_message: text,
    };
    const ran = machine.run('sh', [`${machine.dataDir}/bin/hive-mind-hook`, 'claude-code', 'stop'], {
      input: JSON.stringify(payload),
    });
    expect(ran).toMatchObject({ code: 0, stderr: '' });
  };
}

/** Points a machine at a server that takes connections and never answers. */
async function hang({ dataDir }) {
  const sockets = [];
  const silent = createServer((socket) => sockets.push(socket.on('error', () => {}))).listen(0, '127.0.0.1');
  await once(silent, 'listening');
  const hangUp = () => {
    silent.close();
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(hangUp);
  writeState(dataDir, 'server', {
    ...readState(dataDir, 'server'),
    port: silent.address().port,
    connectSeconds: 200,
  });
  return { sockets, hangUp };
}

test('turns sync by themselves once that is on; a burst takes few runs, and its last turn is sent', async () => {
  const [laptop] = await server.machines('laptop');
  const endTurn = install(laptop);
  endTurn('Before it is on.');
  expect(laptop.files(`${laptop.dataDir}/sync`)).toEqual(['machine.json', 'run.lock', 'server.json']);

  laptop.set({ sync_after_session: true });
  endTurn('The first turn.');
  await vi.waitUntil(async () => (await onServer()) === 2, 60_000);
  for (const nth of [1, 2, 3, 4]) endTurn(`Turn ${nth} of a burst.`);
  await vi.waitUntil(async () => (await onServer()) === 6 && isIdle(laptop), 60_000);
  // One is from `sync init`. A slow machine may split the burst in two.
  expect((await server.query('SELECT FROM hive_mind.writes')).length).toBeLessThanOrEqual(4);
});

test('a host that reaches the store through the CLI starts one too, and so does a forget', async () => {
  const [laptop] = await server.machines('laptop');
  const id = laptop.note('The walrus note.');
  laptop.set({ sync_after_session: true });
  await createCliBridge({ cli_path: builtCommand('hive-mind-cli'), data_dir: laptop.dataDir }).call({
    request: { op: 'drain' },
  });
  await vi.waitUntil(async () => (await onServer()) === 1, 60_000);
  laptop.cli(['forget', id]);
  await vi.waitUntil(() => isIdle(laptop), 60_000);
  expect(server.dump()).not.toContain('walrus');
});

test("an agent's forget starts one, since its host may have no hooks", async () => {
  const [laptop] = await server.machines('laptop');
  const id = laptop.note('The walrus note.');
  laptop.cli(['sync']);
  expect(server.dump()).toContain('walrus');
  laptop.set({ sync_after_session: true });
  laptop.cli(['mcp', 'call', 'forget_memory', '--args', JSON.stringify({ id })], { cwd: laptop.shop });
  await vi.waitUntil(() => isIdle(laptop), 60_000);
  expect(server.dump()).not.toContain('walrus');
});

test('turning the setting off ends a background run at its next page, which is no failure', async () => {
  const [laptop] = await server.machines('laptop');
  for (let n = 0; n < 1500; n++) laptop.say('prompt', `Question ${n}`);
  laptop.set({ sync_after_session: true });
  writeFileSync(syncPath(laptop.dataDir, 'due'), '');
  const gate = await server.cluster.connect(server.database);
  await gate.query('BEGIN; LOCK hive_mind.writes IN SHARE MODE');
  const run = syncInBackground(folderAt(laptop.dataDir));
  await vi.waitUntil(
    async () => (await server.query('SELECT FROM pg_locks WHERE NOT granted')).length,
    60_000,
  );
  laptop.set({ sync_after_session: false });
  await gate.end();
  await run;
  expect(await onServer()).toBe(500);
  expect(readState(laptop.dataDir, 'lastRun')).toBeUndefined();
});

test('hooks end while the server hangs, one process waits for it, and its failure is kept', async () => {
  const [laptop] = await server.machines('laptop');
  const endTurn = install(laptop);
  const { sockets, hangUp } = await hang(laptop);
  laptop.set({ sync_after_session: true });
  endTurn('One.');
  await vi.waitUntil(() => sockets.length > 0, 60_000);
  endTurn('Two.');
  endTurn('Three.');
  expect(sockets).toHaveLength(1);
  expect(readState(laptop.dataDir, 'lastRun')).toBeUndefined();

  hangUp();
  await vi.waitUntil(() => isIdle(laptop), 60_000);
  expect(laptop.cli(['sync', 'status', '--json']).json).toMatchObject({
    to_push: 3,
    failing_since: expect.any(String),
  });
});

test('a background run gives up at its deadline', async () => {
  const [laptop] = await server.machines('laptop');
  await hang(laptop);
  laptop.set({ sync_after_session: true });
  writeFileSync(syncPath(laptop.dataDir, 'due'), '');
  await syncInBackground(folderAt(laptop.dataDir), { intervalMs: 0, deadlineMs: 500 });
  expect(readState(laptop.dataDir, 'lastRun').error).toContain('It took too long');
});
