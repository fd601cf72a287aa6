import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { VERSION } from '@hive-mind/kit';
import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { claudeCode } from '../../packages/claude-code-hooks/tests/fixture';
import { expectHooksToWork, released } from './kit';
import { expectEveryPartToWork } from './main-jobs';

it("the marketplace's plugin remembers and does all its jobs, from a copy of its folder alone", async () => {
  const root = box.path('plugin');
  cpSync(released('marketplace', 'plugins', 'hive-mind'), root, { recursive: true });
  const read = (path) => JSON.parse(box.read(join(root, path)));
  expect(read('.claude-plugin/plugin.json').version).toBe(VERSION);

  const commands = Object.entries(read('hooks/hooks.json').hooks).map(([event, [{ hooks }]]) => {
    const args = hooks[0].args.map((arg) => `"${arg.replace(/\$\{CLAUDE_PLUGIN_ROOT\}/, () => root)}"`);
    return [event, [hooks[0].command, ...args].join(' ')];
  });
  expectHooksToWork(claudeCode, Object.fromEntries(commands));
  await expectEveryPartToWork([process.execPath, join(root, 'runtime', 'hive-mind-cli.cjs')]);
});
