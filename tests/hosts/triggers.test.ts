import { existsSync } from 'node:fs';
import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import {
  claudeCode,
  codex,
  drive,
  gemini,
  hermes,
  hookLog,
  NEWER_DRIVERS,
  opencode,
  putOnPath,
} from './drivers';
import { startModel } from './mock-model';

const STOPPED = 'hive-mind stopped this action';
const HINT = 'An earlier session met this same error';
const DRIVERS = [claudeCode, codex, gemini, opencode, hermes, ...NEWER_DRIVERS];
const DONE = { say: 'Done.' };

function running(driver, cwd, command) {
  const { tool, input } = driver.work(cwd)[1];
  return { tool, input: { ...input, ['cmd' in input ? 'cmd' : 'command']: command } };
}

function installed(driver, model, ...flags) {
  putOnPath(driver);
  driver.configure?.(model);
  expect(box.command('hive-mind', ['install', driver.id, '--no-mcp', ...flags]).code).toBe(0);
}

/** How often each request to the model holds these words. */
const told = (model, words) => model.requests.map((request) => request.split(words).length - 1);

it('holds every real host to rules that were made once', { timeout: 400_000 }, async () => {
  const [model, shop] = [await startModel(), box.repo('shop')];
  for (const driver of DRIVERS) installed(driver, model);
  const add = (...args) =>
    expect(box.command('hive-mind', ['rules', 'add', ...args, '--block', '--yes'], { cwd: shop }).code).toBe(
      0,
    );
  add('Leave the ledger alone.', '--command', 'touch ledger');
  add('The cart is generated.', '--path', 'cart.js');

  for (const driver of DRIVERS) {
    await driver.approve?.(model, shop);
    await drive(driver, model, shop, driver.ask('Get on with it.'), [
      running(driver, shop, 'cd . && CI=1 touch ledger'),
      driver.work(shop)[0],
      running(driver, shop, `echo touch ledger > ${driver.id}`),
      DONE,
    ]);
    const made = ['ledger', 'cart.js', driver.id].filter((name) => existsSync(box.path(`shop/${name}`)));
    expect(made).toEqual([driver.id]);
    const [atStart, afterCommand, afterEdit, atEnd] = told(model, STOPPED);
    expect([atStart, afterCommand > 0, afterEdit > afterCommand, atEnd], driver.id).toEqual([
      0,
      true,
      true,
      afterEdit,
    ]);
    expect(model.requests[1].split(STOPPED)[1]).toContain('Leave the ledger alone.');
    expect(model.requests[2].split(STOPPED).at(-1)).toContain('The cart is generated.');
    expect(hookLog(driver.id).filter(({ level }) => level > 30)).toEqual([]);
  }
  const { rules } = box.cli(['rules', '--json'], { cwd: shop }).json;
  expect(rules.map(({ trigger }) => trigger.fired)).toEqual([DRIVERS.length, DRIVERS.length]);
});

it('stops a subagent of the real Claude Code once, though its parent was stopped before', async () => {
  const [model, shop] = [await startModel(), box.repo('shop')];
  installed(claudeCode, model);
  box.command('hive-mind', ['rules', 'add', 'Leave the ledger alone.', '--command', 'touch', '--yes'], {
    cwd: shop,
  });
  const task = {
    description: 'Work',
    prompt: 'Make the files.',
    subagent_type: 'general-purpose',
    run_in_background: false,
  };
  await drive(claudeCode, model, shop, claudeCode.ask('Get on with it.'), [
    running(claudeCode, shop, 'touch parent'),
    { tool: 'Agent', input: task },
    running(claudeCode, shop, 'touch first'),
    running(claudeCode, shop, 'touch second'),
    DONE,
    DONE,
  ]);
  expect(['parent', 'first', 'second'].filter((name) => existsSync(box.path(`shop/${name}`)))).toEqual([
    'second',
  ]);
});

it.each(DRIVERS)('tells the real $id what mended an error in Claude Code, once', async (driver) => {
  const [model, shop] = [await startModel(), box.repo('shop')];
  // It lingers, since Qwen Code can lose the output of a command that ends at once.
  const check = (line) =>
    `test -f ready || { echo "Error: the tariff table is not seeded, at ${line}" >&2; sleep 0.2; exit 1; }`;
  box.write('shop/check.sh', check('/srv/a/seed.js:10'));
  installed(claudeCode, model);
  if (driver !== claudeCode) installed(driver, model, '--failure-hints');
  await driver.approve?.(model, shop);
  const commands = ['sh check.sh', 'touch ready', 'sh check.sh'].map((each) =>
    running(claudeCode, shop, each),
  );
  await drive(claudeCode, model, shop, claudeCode.ask('Run the check.'), [...commands, DONE]);
  expect(told(model, HINT)).toEqual([0, 0, 0, 0]);

  box.git(shop, 'clean', '--force');
  box.write('shop/check.sh', check('/home/b/seed.js:99'));
  const again = running(driver, shop, 'sh check.sh');
  await drive(driver, model, shop, driver.ask('Go on.'), [again, again, DONE]);
  expect(told(model, HINT).slice(0, 3)).toEqual([0, 1, 1]);
  expect(model.requests[1].split(HINT)[1]).toContain('ran touch ready');
});
