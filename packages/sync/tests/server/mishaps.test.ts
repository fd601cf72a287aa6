import { copyFileSync, cpSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { folderAt } from '#testing/memory';
import { turnOff, turnOn } from '../../src/setup';
import { syncStatus } from '../../src/status';
import { Machine, NOTHING, SHOP, settle, useServer } from './kit';

const server = useServer();
const waiting = async () =>
  (
    await server.query(
      "SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()",
    )
  ).length;

/** Makes the write of one frame wait, after it has taken its number and before it commits. */
async function stall(id) {
  const gate = await server.cluster.connect(server.database);
  await gate.query(`
    CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(7); RETURN NULL; END';
    CREATE TRIGGER stall AFTER INSERT OR UPDATE ON hive_mind.entries FOR EACH ROW WHEN (NEW.id = '${id}') EXECUTE FUNCTION stall();
    SELECT pg_advisory_lock(7)`);
  return () => gate.end();
}

test('a reader skips no row that was numbered first and is slow to commit', async () => {
  const [slow, quick, reader] = await server.machines('slow', 'quick', 'reader');
  const release = await stall(slow.note('Numbered first.'));
  quick.note('Numbered second.');
  const runs = [slow.sync()];
  await vi.waitUntil(async () => (await waiting()) === 1, 30_000);
  let isDone = false;
  runs.push(
    quick.sync().finally(() => {
      isDone = true;
    }),
  );
  await vi.waitUntil(async () => isDone || (await waiting()) === 2, 30_000);
  await reader.sync();
  await release();
  await Promise.all(runs);
  await reader.sync();
  expect(reader.texts()).toEqual(['Numbered first.', 'Numbered second.']);
});

test('a push that was decided before a tombstone committed does not overwrite it', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  const id = laptop.note('The walrus note.');
  await settle(laptop, desktop);
  desktop.note('The walrus note.', { importance: 'critical' });
  laptop.forget(id);
  const release = await stall(id);
  const runs = [];
  for (const machine of [laptop, desktop]) {
    runs.push(machine.sync());
    await vi.waitUntil(async () => (await waiting()) === runs.length, 30_000);
  }
  await release();
  const [, late] = await Promise.all(runs);
  expect(late.pushed).toEqual(NOTHING);
  expect(desktop.texts()).toEqual([]);
  expect(server.dump()).not.toContain('walrus');
});

test('machines can create the tables at the same moment, and get a name each', async () => {
  const machines = [new Machine(), new Machine(), new Machine()];
  const names = await Promise.all(
    machines.map(async ({ dataDir }) => (await turnOn(folderAt(dataDir), server.url())).machine),
  );
  expect(new Set(names).size).toBe(3);
});

test('a server restored from a backup gets back what it lost, even after others have written past the gap', async () => {
  const [laptop, desktop, box] = await server.machines('laptop', 'desktop', 'box');
  const [secret, pinned] = [laptop.note('The walrus note.'), laptop.note('Pinned, then not.')];
  laptop.pin(pinned);
  await settle(laptop, box);
  const backup = server.dump();
  laptop.forget(secret);
  laptop.pin(pinned, false);
  laptop.note('After the backup.');
  await laptop.sync();

  server.restore(backup);
  for (let n = 0; n < 10; n++) desktop.note(`New ${n}.`);
  expect((await desktop.sync()).restored).toBe(false);
  expect((await laptop.sync()).restored).toBe(true);
  await settle(desktop, box);
  for (const machine of [laptop, desktop, box]) {
    expect(machine.texts()).toHaveLength(12);
    expect(machine.record(pinned).pinned).toBe(false);
  }
  expect(server.dump()).not.toContain('walrus');
});

test('a wiped server is left empty until `sync init`, and then learns what was forgotten too', async () => {
  const [laptop, offline] = await server.machines('laptop', 'offline');
  const secret = laptop.note('The walrus note.');
  const kept = laptop.note('Kept.');
  await settle(laptop, offline);
  laptop.forget(secret);
  await laptop.sync();
  await server.query('DROP SCHEMA hive_mind CASCADE');
  await expect(laptop.sync()).rejects.toThrow('`sync init` makes them again');

  await turnOn(folderAt(laptop.dataDir), server.url());
  expect((await laptop.sync()).pushed).toEqual({ ...NOTHING, frames: 1, removals: 1 });
  expect(await offline.sync()).toMatchObject({ restored: true, pushed: NOTHING });
  expect(offline.records()).toMatchObject([{ id: kept, machine: 'laptop' }]);
});

test('a newer schema stops a sync, also one that has begun, and nothing is written or lost', async () => {
  const [laptop] = await server.machines('laptop');
  for (let n = 0; n < 600; n++) laptop.say('prompt', `Question ${n}`);
  const onProgress = () => server.restore('UPDATE hive_mind.head SET version = 3');
  await expect(laptop.sync({ onProgress })).rejects.toThrow('from a newer hive-mind');
  for (const args of [['sync'], ['sync', 'init', server.url()], ['sync', 'off', '--delete']])
    expect(laptop.cli(args)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Upgrade hive-mind on this machine'),
    });
  expect(await syncStatus(folderAt(laptop.dataDir))).toMatchObject({
    to_push: 100,
    unreachable: expect.stringContaining('newer'),
  });
  await server.query('UPDATE hive_mind.head SET version = 2');
  expect((await laptop.sync()).pushed.frames).toBe(100);
});

test('a row with a number that was never given out neither moves the cursor nor makes a push go round for ever', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  const id = laptop.note('One.');
  await settle(laptop, desktop);
  await server.query('UPDATE hive_mind.entries SET seq = 1000000');
  laptop.pin(id);
  await settle(laptop, desktop);
  laptop.note('Two.');
  await settle(laptop, desktop);
  expect(desktop.texts()).toEqual(['One.', 'Two.']);
});

test('a copied data folder becomes a machine of its own', async () => {
  const [laptop] = await server.machines('laptop');
  laptop.note('Before the copy.');
  await laptop.sync();
  laptop.note('Unsent at the copy.');
  const copy = new Machine();
  cpSync(laptop.dataDir, copy.dataDir, { recursive: true });
  laptop.note('On the laptop.');
  const id = copy.note('On the copy.');
  await settle(laptop, copy);
  expect(copy.texts()).toHaveLength(4);
  expect(laptop.texts()).toEqual(copy.texts());
  const { machine } = await syncStatus(folderAt(copy.dataDir));
  expect(machine).not.toBe('laptop');
  expect(laptop.record(id).machine).toBe(machine);
  expect((await turnOff(folderAt(copy.dataDir), { deleting: true })).deleted).toBe(1);
});

test.each(['repaired', 'restored from a backup', 'deleted'])(
  'a store that is %s gets back what it lost',
  async (mishap) => {
    const [laptop, desktop] = await server.machines('laptop', 'desktop');
    const store = `${laptop.dataDir}/global.mind`;
    const secret = laptop.note('The walrus note.');
    await laptop.sync();
    copyFileSync(store, laptop.path('backup'));
    laptop.forget(secret);
    const own = laptop.note('From the laptop.');
    desktop.note('From the desktop.');
    await settle(laptop, desktop);

    for (const suffix of ['', '-wal', '-shm']) rmSync(store + suffix, { force: true });
    if (mishap === 'restored from a backup') copyFileSync(laptop.path('backup'), store);
    if (mishap === 'repaired') {
      writeFileSync(store, 'not a database '.repeat(500));
      expect(laptop.cli(['sync']).stderr).toContain('maintenance --repair');
      expect(laptop.cli(['maintenance', '--repair']).code).toBe(0);
    }
    expect((await laptop.sync()).pushed).toEqual(NOTHING);
    expect(laptop.texts()).toEqual(['From the desktop.', 'From the laptop.']);
    expect(laptop.record(own).machine).toBeUndefined();
  },
);

test('rows that no hive-mind wrote are skipped or made safe, and hold up nothing', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  const metadata = { timestamp_iso: '2026-01-01T00:00:00Z' };
  const frame = {
    content: 'Fine.',
    importance: 'normal',
    scope: 's',
    source: 'codex',
    role: 'user',
    metadata,
  };
  const sound = {
    machine: 'other',
    project: SHOP,
    version: Date.now(),
    digest: 'd',
    pinned: false,
    pinned_at: 0,
    body: frame,
  };
  const broken = [
    { body: 'not JSON' },
    { body: null },
    { body: [] },
    { body: { ...frame, content: 7 } },
    { body: { ...frame, content: '<private>all of it</private>' } },
    { body: { ...frame, content: 'x '.repeat(2 ** 20) } },
    { body: { ...frame, metadata: { timestamp_iso: 'yesterday' } } },
    { body: { ...frame, metadata: { ...metadata, labels: { a: {} } } } },
    { id: '../../x' },
    { machine: '\x1b[2J' },
    { project: 'a\nb' },
    { project: null },
    { version: '9223372036854775807' },
    { removed: 'shredded' },
  ];
  const token = `ghp_${'a1B2c3D4e'.repeat(4)}`;
  const hostile = {
    ...frame,
    content: `Use ${token}\0 \x1b[31mnow \ud83d`,
    summary: 'Not the summary.',
    source: 'co\x1bdex\0',
    metadata: {
      ...metadata,
      cwd: desktop.home,
      project: 'personal',
      project_root: desktop.home,
      labels: { machine: 'laptop' },
    },
  };
  const rows = [...broken, { id: 'hostile', body: hostile }].map((row, index) => {
    const { body, ...rest } = { ...sound, id: `row${index}`, seq: index + 1, ...row };
    return { ...rest, body: body && typeof body === 'object' ? JSON.stringify(body) : body };
  });
  await server.query(
    'INSERT INTO hive_mind.entries SELECT * FROM json_populate_recordset(NULL::hive_mind.entries, $1)',
    JSON.stringify(rows),
  );
  await server.query('UPDATE hive_mind.head SET seq = $1', rows.length);
  laptop.note('After them.');
  await laptop.sync();

  expect(await desktop.sync()).toMatchObject({ skipped: broken.length, pulled: { frames: 2 } });
  const content = 'Use [redacted] now \ufffd';
  expect(desktop.record('hostile')).toMatchObject({
    content,
    summary: content,
    host: 'codex',
    project: SHOP,
    project_root: undefined,
    cwd: undefined,
    machine: 'other',
  });
  expect((await desktop.sync()).skipped).toBe(0);
});
