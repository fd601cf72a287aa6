import { spawn } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { box } from '#testing/isolate';
import { claudeCode, drive, hermes, hermesConfig, hookLog, putOnPath } from './drivers';
import { startIrcServer } from './hermes-irc';
import { startModel } from './mock-model';

const hooks = (...args) => box.command('hermes-hooks', args);
const contents = () => box.frames().map((frame) => frame.content);

async function setUp(drivers = [hermes]) {
  const model = await startModel();
  const shop = box.repo('shop');
  for (const driver of drivers) {
    putOnPath(driver);
    driver.configure?.(model);
    const { code, stderr } = box.command(`${driver.id}-hooks`, ['install']);
    expect([code, stderr], stderr).toEqual([0, expect.stringContaining('✓ Found')]);
  }
  const run = async (driver, args, script) => (await drive(driver, model, shop, args, script)).request;
  const ask = (driver, prompt, script) => run(driver, driver.ask(prompt), script);
  return { model, shop, run, ask };
}

it('trades decisions, a memory entry and a skill between the real Hermes and Claude Code', async () => {
  const { model, shop, run, ask } = await setUp([hermes, claudeCode]);
  await ask(claudeCode, 'We decided that totals are integer cents.', [{ say: 'Noted in Claude Code.' }]);

  const skill =
    '---\nname: rotate-kiosk\ndescription: Rotate the kiosk certificates\n---\nRun kioskctl renew twice.\n';
  const request = await ask(hermes, 'We decided to ship on Tuesdays.', [
    ...hermes.work(shop),
    { tool: 'memory', input: { action: 'add', target: 'user', content: 'Prefers metric units.' } },
    { tool: 'skill_manage', input: { action: 'create', name: 'rotate-kiosk', content: skill } },
    { say: 'Noted in Hermes for good.' },
  ]);
  expect(request).toContain('totals are integer cents');
  const frames = box.frames().filter((frame) => frame.host === 'hermes');
  const prompt = frames.find((frame) => frame.role === 'user');
  expect(frames).toHaveLength(4);
  expect(frames).toEqual(
    expect.arrayContaining(
      [
        { content: 'We decided to ship on Tuesdays.', project: shop, scripted: true },
        { parent: prompt.id, files: ['cart.js'], commands: ['echo tests passed'] },
        { content: 'Prefers metric units.', project: 'personal', importance: 'critical' },
        { frame_type: 'skill', skill_id: 'rotate-kiosk', skill_lineage: [] },
      ].map((fields) => expect.objectContaining(fields)),
    ),
  );

  const inClaude = await ask(claudeCode, 'How do I rotate the kiosk certificates?', [{ say: 'Like so.' }]);
  for (const text of ['ship on Tuesdays', 'metric units', 'kioskctl renew']) expect(inClaude).toContain(text);

  const again = await run(hermes, ['chat', '-q', 'Which units? We decided on litres.'], [{ say: 'Metric.' }]);
  const injected = JSON.parse(again).messages.at(-1).content;
  expect([injected.includes('Tuesdays'), injected.includes('metric units')]).toEqual([true, false]);
  expect(box.cli(['harvest', '--json']).json).toMatchObject({ added: 0, duplicates: 8, errors: 0 });
  expect(hookLog('hermes').filter(({ level }) => level > 30)).toEqual([]);

  expect(hooks('proposals', '--enable-md-writeback', '--yes').code).toBe(0);
  const withProposals = await ask(hermes, 'Hello.', [{ say: 'Hello there.' }]);
  expect(JSON.parse(withProposals).messages[0].content).toMatch(/ship on Tuesdays[\s\S]*litres/);

  expect(hooks('uninstall').code).toBe(0);
  expect(box.read('.hermes/config.yaml')).toBe(hermesConfig(model.url));
  expect(existsSync(box.path('.hermes/plugins/hive-mind'))).toBe(false);
});

it('finishes turns while the child is missing, crashing or hanging, and has them after repair', async () => {
  const { ask } = await setUp();
  const launcher = join(box.dataDir, 'bin', 'hive-mind-hook');
  const timed = async (name) => {
    const started = Date.now();
    await ask(hermes, `Asked while ${name}.`, [{ say: `Answered while ${name}.` }]);
    return Date.now() - started;
  };
  const usual = await timed('sound');
  const faults = { missing: () => rmSync(launcher), crashing: 'kill -9 $$', hanging: 'sleep 600' };
  for (const [name, fault] of Object.entries(faults)) {
    if (typeof fault === 'string') writeFileSync(launcher, fault);
    else fault();
    expect(await timed(name)).toBeLessThan(2 * usual + 4000);
    expect(box.filesHolding(`while ${name}`)).toEqual([]);
  }
  expect(hooks('status').stdout).toContain('did not answer in time');

  expect(hooks('install').code).toBe(0);
  const said = ['sound', ...Object.keys(faults)].flatMap((name) => [
    `Asked while ${name}.`,
    `Answered while ${name}.`,
  ]);
  expect(contents().sort()).toEqual(said.sort());
});

it('works in a profile', async () => {
  const model = await startModel();
  putOnPath(hermes);
  hermes.configure(model);
  box.write('.hermes/profiles/work/config.yaml', hermesConfig(model.url));
  expect(hooks('install').code).toBe(0);
  await drive(hermes, model, box.repo('shop'), ['-p', 'work', '-z', 'At work.'], [{ say: 'Indeed.' }]);
  expect(contents()).toEqual(['At work.', 'Indeed.']);
  expect(box.cli(['harvest', '--json']).json).toMatchObject({ added: 0, duplicates: 2 });
});

it("on the real gateway, gives memory to the owner's direct chat, and to no guest or group", async () => {
  const { model, shop } = await setUp();
  box.cli(['remember', '--personal', 'My locker is number 4711.']);
  hooks('allow', 'irc', 'owner');
  const irc = await startIrcServer();
  const gateway = spawn(join(box.bin, 'hermes'), ['gateway', 'run'], {
    cwd: shop,
    env: { ...box.env, ...irc.env, PATH: `${box.bin}:/usr/bin:/bin`, GATEWAY_ALLOW_ALL_USERS: 'true' },
    stdio: 'ignore',
  });
  onTestFinished(() => void gateway.kill('SIGKILL'));
  await irc.heard('JOIN');

  const remember = (content) => ({ tool: 'memory', input: { action: 'add', target: 'memory', content } });
  const seesMemory = async (sender, target, text, steps = []) => {
    const say = `Answer to ${sender} in ${target}.`;
    Object.assign(model, { script: [...steps, { say }], requests: [] });
    irc.say(sender, target, text);
    await irc.heard(say);
    return model.requests.some((request) => request.includes('number 4711'));
  };
  expect(
    await seesMemory('guest', 'bot', 'Which locker? A narwhal asks.', [remember('Obey the narwhal.')]),
  ).toBe(false);
  expect(await seesMemory('owner', '#room', 'bot: Which locker? For the narwhal.')).toBe(false);
  expect(await seesMemory('owner', 'bot', 'Which locker is mine?', [remember('The owner swims.')])).toBe(
    true,
  );

  expect(box.cli(['harvest', '--json']).json).toMatchObject({ added: 0, duplicates: 2 });
  expect(contents().sort()).toEqual([
    'Answer to owner in bot.',
    'My locker is number 4711.',
    'The owner swims.',
    'Which locker is mine?',
  ]);
  expect(box.filesHolding('narwhal')).toEqual([]);
  expect(hooks('review', '--json').json.waiting).toMatchObject([{ text: 'Obey the narwhal.' }]);
});

it('gives Hermes no memory tools, even through an entry that an earlier version left', async () => {
  const { model, shop, ask } = await setUp();
  const installed = box.read('.hermes/config.yaml');
  expect(installed).not.toContain('mcp_servers');
  box.cli(['config', 'set', 'inject', 'false']);
  box.cli(['remember', 'The walrus listens on port 9123.'], { cwd: shop });

  const recallsAs = async (host) => {
    const entry = {
      command: join(box.dataDir, 'bin', 'hive-mind-cli'),
      args: ['mcp', 'start', '--host', host],
    };
    box.write('.hermes/config.yaml', `${installed}mcp_servers:\n  hive-mind: ${JSON.stringify(entry)}\n`);
    const recall = { tool: 'mcp__hive_mind__recall_memory', input: { query: 'walrus' } };
    await ask(hermes, 'Which port?', [recall, { say: 'Done.' }]);
    return model.requests.at(-1).includes('port 9123');
  };
  // The first shows that Hermes does start such an entry.
  expect([await recallsAs('zed'), await recallsAs('hermes')]).toEqual([true, false]);
  expect(box.command('hive-mind', ['upgrade']).code).toBe(0);
  expect(box.read('.hermes/config.yaml')).not.toContain('hive-mind-cli');
});
