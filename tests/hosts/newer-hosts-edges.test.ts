import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { copilot, drive, hookLog, NEWER_DRIVERS, putOnPath, qwen } from './drivers';
import { startModel } from './mock-model';
import { openTerminal } from './terminal';

const onNewerNode = it.skipIf(NEWER_DRIVERS.length === 0);
const soon = (read) => expect.poll(read, { timeout: 60_000, interval: 200 });

async function begin(driver) {
  const [model, shop] = [await startModel(), box.repo('shop')];
  putOnPath(driver);
  driver.configure?.(model);
  expect(box.command('hive-mind', ['install', driver.id, '--no-mcp']).code).toBe(0);
  return { model, shop };
}

async function open(driver) {
  const { model, shop } = await begin(driver);
  const ui = openTerminal(driver, model, shop, ['--yolo']);
  await ui.shows(/\? help|Type your message/);
  async function interrupt(prompt, key) {
    model.script = [driver.work(shop)[1], { say: 'Too late.', afterMs: 60_000 }, { say: 'Going on.' }];
    await ui.say(prompt);
    await soon(() => model.requests.length).toBe(2);
    await ui.press(key);
    await ui.shows('cancelled');
    await ui.say('Go on.');
    await soon(() => hookLog(driver.id).at(-1).event).toBe('reply');
  }
  return { model, ui, interrupt };
}

function harvested() {
  expect(box.cli(['harvest']).code).toBe(0);
  return box.frames().map(({ content }) => content);
}

onNewerNode.each(NEWER_DRIVERS)('leaves the real $id with one briefing after a resume', async (driver) => {
  const { model, shop } = await begin(driver);
  box.cli(['remember', 'We ship on Tuesdays.'], { cwd: shop });
  for (const flags of [[], ['--continue']]) {
    const { request } = await drive(
      driver,
      model,
      shop,
      [...driver.ask('Go on.'), ...flags],
      [{ say: 'Done.' }],
    );
    expect(request.split('We ship on Tuesdays.').length - 1).toBe(1);
  }
});

onNewerNode('does not store again what a fork of the real Copilot CLI has copied', async () => {
  const { model, ui } = await open(copilot);
  const replies = () => hookLog('copilot').filter(({ event }) => event === 'reply').length;
  model.script = [{ say: 'It is written.' }, { say: 'It is tested.' }];
  await ui.say('Write the cart.');
  await ui.shows('It is written.');
  await soon(replies).toBe(1);
  await ui.say('/fork');
  await ui.shows(/Forked from[\s\S]*MCP Servers reloaded/);
  await ui.say('Test the cart.');
  await soon(replies).toBe(2);
  expect(harvested()).toEqual(['Write the cart.', 'It is written.', 'Test the cart.', 'It is tested.']);
});

onNewerNode('stores a skill of the real Copilot CLI as typed, though its turn is interrupted', async () => {
  box.write(
    '.copilot/skills/tidy/SKILL.md',
    '---\nname: tidy\ndescription: Tidies.\n---\nNever use semicolons.\n',
  );
  const { interrupt } = await open(copilot);
  await interrupt('/tidy the cart', 'C-c');
  expect(harvested()).toEqual(['/tidy the cart', 'Go on.', 'Going on.']);
});

onNewerNode('stores a long paste into the real Qwen Code once, though its turn is interrupted', async () => {
  const pasted = Array.from({ length: 40 }, (_, at) => `Line ${at} of the ledger holds plain words.`).join(
    '\n',
  );
  const { ui, interrupt } = await open(qwen);
  ui.paste(pasted);
  await ui.shows('[Pasted Content');
  await interrupt(' Explain this.', 'Escape');
  expect(harvested()).toEqual([`${pasted} Explain this.`, 'Go on.', 'Going on.']);
});
