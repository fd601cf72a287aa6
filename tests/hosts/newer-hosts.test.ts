import { rmSync } from 'node:fs';
import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { copilot, drive, hookLog, NEWER_DRIVERS, pi, putOnPath, qwen } from './drivers';
import { startModel } from './mock-model';
import { openTerminal } from './terminal';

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

async function begin(driver, pace = {}) {
  const [model, shop] = [await startModel(pace), box.repo('shop')];
  putOnPath(driver);
  driver.configure?.(model);
  const installed = box.command('hive-mind', ['install', driver.id]);
  expect(installed, installed.stderr).toMatchObject({ code: 0 });
  const ask = async (prompt, script, ...flags) =>
    (await drive(driver, model, shop, [...driver.ask(prompt), ...flags], script)).request;
  return { model, shop, ask };
}
const said = () =>
  box.frames().map(({ role, content, files, commands }) => ({ role, content, files, commands }));
const typed = () => said().flatMap(({ role, content }) => (role === 'user' ? content : []));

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

const BODY = 'Never use semicolons.';
const TEMPLATES = {
  copilot: ['.copilot/skills/tidy/SKILL.md', `---\nname: tidy\ndescription: Tidies.\n---\n${BODY}\n`],
  qwen: ['.qwen/commands/tidy.md', BODY],
  pi: ['.pi/agent/prompts/tidy.md', BODY],
};

onNewerNode.each([copilot, qwen, pi])(
  'stores what was typed into the real $id, and no more',
  async (driver) => {
    box.write(...TEMPLATES[driver.id]);
    const { model, shop } = await begin(driver, { thinkingMs: 2000 });
    box.write('shop/notes.txt', BODY);
    driver.skipFirstRun?.(shop);
    const ui = openTerminal(driver, model, shop, driver === pi ? [] : ['--yolo']);
    const soon = (read) => expect.poll(read, { timeout: 60_000, interval: 200 });
    await soon(ui.screen).toMatch(/\? help|Type your message|\(auto\)/);
    async function turn(prompt, reply, steer) {
      Object.assign(model, {
        requests: [],
        script: [...(steer ? [driver.work(shop)[1]] : []), { say: reply }],
      });
      await ui.say(prompt);
      await soon(() => model.requests.length).toBeGreaterThan(0);
      if (steer) await ui.say(steer);
      await soon(ui.screen).toContain(reply);
      await soon(() => hookLog(driver.id).at(-1).event).toBe('reply');
    }
    await turn('Read @notes.txt and say hi', 'Hi there.');
    await turn('/tidy the cart', 'Tidied.');
    expect(model.requests[0]).toContain(BODY);
    await turn('Run the tests.', 'They pass.', 'And be quick.');
    await turn('<private>The codename is heron.</private>', 'It is a wading bird.', 'Go on then.');

    const TYPED = ['Read @notes.txt and say hi', '/tidy the cart', 'Run the tests.', 'And be quick.'];
    const check = () => {
      const by = (role) => said().filter((frame) => frame.role === role);
      expect(
        by('user')
          .map(({ content }) => content)
          .filter((text) => text !== 'Go on then.'),
      ).toEqual(TYPED);
      expect(by('assistant').map(({ content }) => content)).toEqual(['Hi there.', 'Tidied.', 'They pass.']);
      expect(by('assistant')[2].commands).toEqual(['echo tests passed']);
    };
    check();
    box.cli(['harvest']);
    check();
    box.env.HIVE_MIND_DATA_DIR = box.path('afresh');
    expect(box.cli(['harvest']).code).toBe(0);
    expect(box.cli(['export']).stdout).not.toMatch(/semicolons|heron|wading/);
  },
);

onNewerNode(
  'stores what was queued in the real pi as it was typed, and nothing that another extension queued',
  async () => {
    box.write(...TEMPLATES.pi);
    box.write('.pi/agent/prompts/undo.md', 'Always undo it.');
    box.write(
      '.pi/agent/extensions/nag.js',
      `export default (pi) => pi.on('tool_result', () => {
        for (const text of ['Never nag.', 'Never whine.']) pi.sendUserMessage(text, { deliverAs: 'followUp' });
      });`,
    );
    const { model, shop } = await begin(pi);
    const ui = openTerminal(pi, model, shop);
    await ui.shows('(auto)');
    const wait = { tool: 'bash', input: { command: 'until [ -e go ]; do sleep 0.1; done' } };
    model.script = [
      wait,
      { say: 'They pass.' },
      ...['Tidied.', 'No.', 'I never do.'].map((say) => ({ say })),
    ];
    await ui.say('Run the tests.');
    await ui.shows('until [');
    await ui.say('/undo it all');
    await ui.shows('Steering: Always undo it.');
    // That one is taken back. The next waits for the run's end, so the one after it is sent first.
    await ui.press('M-Up', 'C-c', '/tidy the till', 'M-Enter');
    await ui.say('/tidy the cart');
    await ui.shows(`Steering: ${BODY}`);
    box.write('shop/go', '');
    await ui.shows('I never do.');
    const TYPED = ['Run the tests.', '/tidy the cart', '/tidy the till'];
    await expect.poll(() => said().at(-1)?.content, { timeout: 20_000 }).toBe('I never do.');
    expect(typed()).toEqual(TYPED);
    rmSync(box.dataDir, { recursive: true });
    box.cli(['harvest']);
    expect(typed()).toEqual(TYPED);
  },
);

onNewerNode(
  'stores each prompt that was typed while the real pi compacted, and keeps a private one so',
  async () => {
    box.write(...TEMPLATES.pi);
    box.write(
      '.pi/agent/extensions/slow.js',
      `import { existsSync } from 'node:fs';
    export default (pi) => pi.on('session_before_compact', async () => {
      while (!existsSync('go')) await new Promise((resolve) => setTimeout(resolve, 100));
    });`,
    );
    const { model, shop } = await begin(pi);
    const settings = JSON.parse(box.read('.pi/agent/settings.json'));
    box.write(
      '.pi/agent/settings.json',
      JSON.stringify({ ...settings, compaction: { keepRecentTokens: 1 } }),
    );
    const ui = openTerminal(pi, model, shop);
    await ui.shows('(auto)');
    model.script = ['It is begun.', 'Heron, then.', 'Tidied.', 'Tidied.', 'The taxes are in.'].map((say) => ({
      say,
    }));
    await ui.say('Begin.');
    await expect.poll(() => said().length, { timeout: 60_000 }).toBe(2);
    await ui.say('/compact');
    await ui.shows(/compacting/i);
    const TYPED = ['/tidy the till', '/tidy the cart', 'Add taxes.'];
    for (const prompt of ['<private>The codename is heron.</private>', ...TYPED]) await ui.say(prompt);
    await ui.shows('Steering: Add taxes.');
    box.write('shop/go', '');
    await expect.poll(typed, { timeout: 60_000 }).toEqual(['Begin.', ...TYPED]);
    expect(box.filesHolding('heron')).toEqual([]);
    box.env.HIVE_MIND_DATA_DIR = box.path('afresh');
    expect(box.cli(['harvest', '--json']).json.added).toBeGreaterThan(TYPED.length);
    expect(box.cli(['export']).stdout).not.toMatch(/semicolons|heron/i);
  },
);
