import { rmSync } from 'node:fs';
import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { copilot, drive, hookLog, NEWER_DRIVERS, pi, putOnPath, qwen } from './drivers';
import { startModel } from './mock-model';

const SUBAGENTS = {
  copilot: {
    tool: 'task',
    input: {
      name: 'look',
      description: 'Look',
      prompt: 'Count the wombats.',
      agent_type: 'general-purpose',
      mode: 'sync',
    },
  },
  qwen: {
    tool: 'agent',
    input: {
      description: 'Look',
      prompt: 'Count the wombats.',
      subagent_type: 'general-purpose',
      run_in_background: false,
    },
  },
};

async function begin(driver) {
  const [model, shop] = [await startModel(), box.repo('shop')];
  putOnPath(driver);
  driver.configure?.(model);
  const installed = box.command('hive-mind', ['install', driver.id]);
  expect(installed, installed.stderr).toMatchObject({ code: 0 });
  const ask = async (prompt, script, ...flags) =>
    (await drive(driver, model, shop, [...driver.ask(prompt), ...flags], script)).request;
  return { shop, ask };
}
const said = () =>
  box.frames().map(({ role, content, files, commands }) => ({ role, content, files, commands }));

const onNewerNode = it.skipIf(NEWER_DRIVERS.length === 0);

onNewerNode.each([copilot, qwen, pi])(
  'briefs and captures the real $id, and its history gives the same',
  async (driver) => {
    const { shop, ask } = await begin(driver);
    const remember = (text) => box.cli(['remember', text], { cwd: shop });
    remember('We ship on Tuesdays.');
    const first = await ask('Write the cart.', [...driver.work(shop), { say: 'The cart is written.' }]);
    expect([first.includes('We ship on Tuesdays.'), first.includes('[hive-mind memory ends]')]).toEqual([
      true,
      true,
    ]);
    expect(first).toMatch(/"name":"[^"]*recall_memory|hive.mind.*MCP|mcp.*hive.mind/i);
    expect(box.frames().slice(1)).toMatchObject([
      { host: driver.id, content: 'Write the cart.' },
      {
        parent: box.frames()[1].id,
        content: 'The cart is written.',
        files: ['cart.js'],
        commands: ['echo tests passed'],
      },
    ]);

    remember('Zanzibar tariffs are rounded upwards to whole shillings.');
    const second = await ask('How are Zanzibar tariffs rounded?', [{ say: 'Upwards.' }], '--continue');
    expect([second.includes('Write the cart.'), second.includes('whole shillings')]).toEqual([true, true]);
    expect(hookLog(driver.id).filter(({ level }) => level > 30)).toEqual([]);
    expect(box.cli(['harvest', '--json']).json).toMatchObject({ added: 0, duplicates: 4, errors: 0 });

    const hooked = said().filter((_, at) => box.frames()[at].host === driver.id);
    expect(box.command('hive-mind', ['verify']).code).toBe(0);
    expect(box.command('hive-mind', ['uninstall']).code).toBe(0);
    rmSync(box.dataDir, { recursive: true });
    box.cli(['harvest']);
    expect(said()).toEqual(hooked);
  },
);

onNewerNode.each([copilot, qwen])(
  "does not take the task of the real $id's subagent for the user's words",
  async (driver) => {
    const { ask } = await begin(driver);
    await ask('Look around.', [SUBAGENTS[driver.id], { say: 'There are nine.' }, { say: 'Nine, it seems.' }]);
    box.cli(['harvest']);
    expect(said().map(({ content }) => content)).toEqual(['Look around.', 'Nine, it seems.']);
  },
);
