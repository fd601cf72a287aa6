// What is erased goes from every feature, and nothing goes that was not asked for.

import { join } from 'node:path';
import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { connect } from '../packages/mcp-server/tests/kit';
import { shop, started } from '../packages/mesh/tests/kit';

async function workTogether() {
  const codex = await started('codex');
  await codex.prompt('Rename the narwhal module.');
  await codex.reply({ files: [box.path('shop/narwhal.ts')] });
  for (const args of [
    ['task', 'create', 'Feed the narwhal'],
    ['msg', 'send', 'all', 'The narwhal is hungry.'],
    ['lock', 'acquire', 'narwhal.ts'],
  ])
    expect(box.cli([...args, '--peer', 'al'], { cwd: shop() }).code).toBe(0);
  // This leaves a line on the sign-in sheet.
  await codex.prompt('ok');
  await codex.prompt('go on');
  expect(box.filesHolding('narwhal', join(box.dataDir, 'mesh'))).not.toEqual([]);
}

it("wipe_all takes the mesh's text too", async () => {
  await workTogether();
  box.settings({ agents_bulk_wipe: true });
  expect(await (await connect()).call('cleanup_frames', { mode: 'wipe_all' })).toMatchObject({
    unscrubbed: [],
  });
  expect(box.filesHolding('narwhal')).toEqual([]);
});

it("forgetting a project leaves its folder's path nowhere", async () => {
  await workTogether();
  expect(box.cli(['forget', '--project', shop(), '--yes']).code).toBe(0);
  expect([box.filesHolding('narwhal'), box.filesHolding(shop())]).toEqual([[], []]);
});

it('wipe_imports takes only imports, also after a repair', async () => {
  const codex = await started('codex');
  await codex.prompt('Said live.');
  box.cli(['remember', 'Saved by hand.'], { cwd: shop() });
  box.cli(['harvest', box.write('shop/notes.txt', 'Read from a file.')], { cwd: shop() });
  const origins = () =>
    box
      .frames()
      .map(({ content, origin, author }) => [content, origin, author])
      .sort();
  const before = origins();
  expect(before.map(([, origin]) => origin)).toEqual(['harvest', 'hook', 'save']);
  expect(box.cli(['maintenance', '--repair']).code).toBe(0);
  expect(origins()).toEqual(before);

  box.settings({ agents_bulk_wipe: true });
  await (await connect()).call('cleanup_frames', { mode: 'wipe_imports' });
  expect(origins()).toEqual(before.slice(1));
});
