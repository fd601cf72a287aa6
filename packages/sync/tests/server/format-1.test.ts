import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SAVED_BY_AGENT } from '@hive-mind/shim-core/internal';
import { expect, test } from 'vitest';
import { KEPT_DIR } from '#testing/kept-home';
import { REMEMBERED } from '../../../../scripts/release/day/texts';
import { settle, useServer } from './kit';

const server = useServer();
const kept = JSON.parse(readFileSync(join(KEPT_DIR, '0.1.0.json'), 'utf8'));

test('a server that format 1 filled is read whole, and stops those machines only once this one writes', async () => {
  const [newcomer] = await server.machines('newcomer');
  for (const [table, rows] of Object.entries(kept.server)) {
    await server.query(`DELETE FROM hive_mind.${table}`);
    await server.query(
      `INSERT INTO hive_mind.${table} OVERRIDING SYSTEM VALUE SELECT * FROM json_populate_recordset(NULL::hive_mind.${table}, $1)`,
      JSON.stringify(rows),
    );
  }
  const version = async () => (await server.query('SELECT version FROM hive_mind.head'))[0].version;
  expect(await version()).toBe(1);

  await newcomer.sync();
  expect(newcomer.texts()).toEqual(expect.arrayContaining([REMEMBERED.decision, REMEMBERED.pulledNote]));
  expect(newcomer.records().find(({ content }) => content === REMEMBERED.decision)).toMatchObject({
    kind: 'prompt',
    origin: 'unknown',
  });

  newcomer.note('Written in format 2.');
  await newcomer.sync();
  expect(await version()).toBe(2);
});

test('origin and author cross to another machine, which then wipes none of it as an import', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  const ids = [laptop.say('prompt', 'Said live.'), laptop.note('Saved by an agent.', SAVED_BY_AGENT)];
  await settle(laptop, desktop);
  desktop.set({ agents_bulk_wipe: true });
  const wipe = ['mcp', 'call', 'cleanup_frames', '--args', '{"mode": "wipe_imports"}'];
  expect(desktop.cli(wipe, { cwd: desktop.shop }).json.isError).toBe(false);
  expect(ids.map(desktop.record)).toMatchObject([
    { origin: 'hook', author: 'user' },
    { origin: 'tool', author: 'agent' },
  ]);
});
