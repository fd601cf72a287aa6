import { rmSync } from 'node:fs';
import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { claudeCode, drive, hookLog, opencode, putOnPath } from './drivers';
import { startModel } from './mock-model';

const contents = () => box.frames().map((frame) => frame.content);

async function setUp() {
  const model = await startModel();
  const shop = box.repo('shop');
  for (const driver of [claudeCode, opencode]) putOnPath(driver);
  opencode.configure(model);
  expect(box.command('hive-mind', ['setup', '--yes'])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('✓ Found OpenCode'),
  });
  const ask = async (driver, prompt, script, ...flags) =>
    (await drive(driver, model, shop, [...driver.ask(prompt), ...flags], script)).request;
  return { shop, ask };
}

it('trades decisions between the real Claude Code and the real OpenCode, and skips a subagent', async () => {
  const { shop, ask } = await setUp();
  await ask(claudeCode, 'We decided on integer cents.', [{ say: 'Noted.' }]);
  const request = await ask(opencode, 'We decided to ship on "Tuesdays".', [
    ...opencode.work(shop),
    { say: 'Shipping on Tuesdays.' },
  ]);
  expect(request).toContain('We decided on integer cents.');
  expect(box.frames().slice(2)).toMatchObject([
    { host: 'opencode', content: 'We decided to ship on "Tuesdays".' },
    { content: 'Shipping on Tuesdays.', files: ['cart.js'], commands: ['echo tests passed'] },
  ]);

  const task = {
    tool: 'task',
    input: { description: 'Look', prompt: 'A task for a subagent.', subagent_type: 'general' },
  };
  const resumed = await ask(
    opencode,
    'Delegate it.',
    [task, { say: "The subagent's result." }, { say: 'Delegated.' }],
    '--continue',
  );
  expect(resumed.match(/integer cents/g)).toHaveLength(1);
  expect(box.cli(['harvest', '--json']).json).toMatchObject({ added: 0, duplicates: 6, errors: 0 });
  expect(contents().slice(4)).toEqual(['Delegate it.', 'Delegated.']);
  expect(hookLog('opencode').filter((line) => line.level > 30)).toEqual([]);
  expect(await ask(claudeCode, 'Hello.', [{ say: 'Hello.' }])).toContain('We decided to ship on');
});

it('finishes its turn with the CLI missing, crashing or hanging, and loses none', async () => {
  const { ask } = await setUp();
  const faults = { missing: undefined, crashing: 'kill -9 $$', hanging: 'sleep 600' };
  for (const [name, script] of Object.entries(faults)) {
    // The plugin reaches the store through the hooks' launcher, and not through the CLI's.
    for (const launcher of ['.hive-mind/bin/hive-mind-hook', '.hive-mind/bin/hive-mind-cli']) {
      rmSync(box.path(launcher), { force: true });
      if (script) box.write(launcher, `#!/bin/sh\n${script}\n`, 0o700);
    }
    await ask(opencode, `The CLI is ${name}.`, [{ say: `Still here, ${name}.` }]);
  }
  expect(
    hookLog('opencode')
      .map(({ msg }) => msg)
      .join(),
  ).toMatch(/could not be started.*exited with.*did not answer/);
  expect(contents()).toEqual(
    Object.keys(faults).flatMap((name) => [`The CLI is ${name}.`, `Still here, ${name}.`]),
  );
});
