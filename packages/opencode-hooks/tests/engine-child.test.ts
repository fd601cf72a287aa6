import { readFileSync } from 'node:fs';
import { loadPlugin } from '@hive-mind/shim-core/internal';
import { expect, it } from 'vitest';
import { install } from '#testing/host-session';
import { box } from '#testing/isolate';
import { opencode } from './fixture';

const isRunning = (pid) => box.run('/bin/sh', ['-c', `kill -0 ${pid}`]).code === 0;

it.skipIf(process.platform !== 'linux')(
  'keeps one child, and starts another when that has died or the build has changed',
  async () => {
    install(box, opencode);
    const shop = box.repo('shop');
    box.cli(['remember', 'We ship on Tuesdays.'], { cwd: shop });
    const plugin = await loadPlugin(box.path('.config/opencode/plugins/hive-mind.js'));
    const hooks = await plugin.server({ directory: shop, client: { session: { get: async () => ({}) } } });
    const childrenOf = (pid) =>
      readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
    const engines = () => childrenOf(process.pid).flatMap(childrenOf);
    async function ask(id) {
      const asked = { message: { id }, parts: [{ id: 'part', type: 'text', text: 'Hello.' }] };
      await hooks['chat.message']({ sessionID: id }, asked);
      expect(asked.parts[1].text).toContain('Tuesdays');
      return engines().at(-1);
    }

    const first = await ask('one');
    expect(await ask('two')).toBe(first);
    process.kill(Number(first));
    await expect.poll(() => childrenOf(process.pid), { timeout: 10_000 }).toEqual([]);
    const second = await ask('three');
    const pointer = `${box.dataDir}/runtime/opencode/current`;
    box.write(pointer, `${box.read(pointer)}\n`);
    expect(await ask('four')).not.toBe(second);
    await expect.poll(() => isRunning(second), { timeout: 10_000 }).toBe(false);
  },
);
