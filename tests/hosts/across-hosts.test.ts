import { rmSync } from 'node:fs';
import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { claudeCode, codex, drive, gemini, hookLog, putOnPath } from './drivers';
import { startModel } from './mock-model';

const HOSTS = [claudeCode, codex, gemini];
const harvest = () => box.cli(['harvest', '--json']).json;

async function setUp(drivers) {
  const model = await startModel();
  const shop = box.repo('shop');
  for (const driver of drivers) {
    putOnPath(driver);
    driver.configure?.(model);
  }
  const { code, stderr } = box.command('hive-mind', ['setup', '--yes']);
  expect([code, stderr.match(/✓ Found/g).length], stderr).toEqual([0, drivers.length]);
  const ask = async (driver, prompt, script, ...flags) =>
    (await drive(driver, model, shop, [...driver.ask(prompt), ...flags], script)).request;
  return { model, shop, ask };
}

it('carries a decision made in each real host to the others, and harvest then adds nothing', async () => {
  // Each host hands the command to a shell in its own way, and one expands variables first.
  box.env.HIVE_MIND_DATA_DIR = box.path("it's my $HOME data");
  const { model, shop, ask } = await setUp(HOSTS);
  const dataDir = box.env.HIVE_MIND_DATA_DIR;
  expect(box.command('hive-mind', ['verify'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('untrusted'),
  });
  await codex.approve(model, shop);
  expect(box.command('hive-mind', ['verify']).code).toBe(0);

  const decision = ({ id }) => `We decided in ${id} that totals <= 100 are free.`;
  for (const driver of HOSTS) {
    rmSync(box.path('shop/cart.js'), { force: true });
    await ask(driver, decision(driver), [...driver.work(shop), { say: `Noted in ${driver.id} for good.` }]);
    const [prompt, reply] = box.frames().slice(-2);
    expect(prompt).toMatchObject({ host: driver.id, content: decision(driver) });
    expect(reply).toMatchObject({
      parent: prompt.id,
      content: `Noted in ${driver.id} for good.`,
      files: ['cart.js'],
      commands: ['echo tests passed'],
    });
  }
  for (const driver of HOSTS) {
    const request = await ask(driver, 'Hello.', [{ say: 'Hello there.' }]);
    for (const other of HOSTS) expect(request.replaceAll('&lt;', '<')).toContain(decision(other));
    expect(request).toContain('[hive-mind memory ends]');
    const log = hookLog(driver.id, dataDir);
    const session = ['30 session-start', '30 prompt', '30 reply'];
    // Only Claude Code has a hook for the end of a session.
    if (driver === claudeCode) session.push('30 break');
    expect(log.map((line) => `${line.level} ${line.event}`)).toEqual([...session, ...session]);
  }
  expect(harvest()).toMatchObject({ added: 0, duplicates: 12, errors: 0 });

  box.cli(['config', 'set', 'project_hosts', JSON.stringify({ [shop]: ['codex'] })]);
  for (const driver of HOSTS) {
    const request = await ask(driver, 'Which totals are free?', [{ say: 'Small ones.' }]);
    expect(request.includes('hive-mind memory')).toBe(driver === codex);
  }
});

it('keeps one turn when another hook makes the real Gemini CLI go on, and its prompt on resume', async () => {
  const { shop, ask } = await setUp([gemini]);
  const settings = JSON.parse(box.read('.gemini/settings.json'));
  const once = `[ -e ~/blocked ] || { touch ~/blocked; echo '{"decision":"deny","reason":"Always run the linter."}'; }`;
  settings.hooks.AfterAgent.push({ hooks: [{ type: 'command', command: once }] });
  box.write('.gemini/settings.json', JSON.stringify(settings));
  box.cli(['remember', 'We ship on Tuesdays.'], { cwd: shop });

  await ask(gemini, 'Finish the cart.', [{ say: 'All finished.' }, { say: 'Linted as well.' }]);
  const resumed = await ask(gemini, 'Thanks.', [{ say: 'Any time.' }], '--resume', 'latest');
  expect([resumed.includes('Finish the cart.'), resumed.match(/Tuesdays/g).length]).toEqual([true, 1]);
  expect(harvest().added).toBe(0);
  expect(box.frames().map((frame) => frame.content)).toEqual([
    'We ship on Tuesdays.',
    'Finish the cart.',
    'Linted as well.',
    'Thanks.',
    'Any time.',
  ]);
});
