import { existsSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { builtCommand } from '#testing/sandbox';
import { claudeCode, codex, drive, gemini, opencode, putOnPath } from './drivers';
import { startModel } from './mock-model';

async function setUp(drivers) {
  const shop = box.repo('shop');
  // A model for each, so that two can run at once.
  const models = new Map();
  for (const driver of drivers) {
    models.set(driver, await startModel());
    putOnPath(driver);
    driver.configure?.(models.get(driver));
  }
  const { code, stderr } = box.command('hive-mind', ['setup', '--yes']);
  expect(code, stderr).toBe(0);
  for (const driver of drivers) await driver.approve?.(models.get(driver), shop);
  return {
    shop,
    models,
    mesh: (...args) => box.cli([...args, '--json'], { cwd: shop }).json,
    /** Gives the first request of the turn, and its last. */
    async turn(driver, args, steps = []) {
      const model = models.get(driver);
      await drive(driver, model, shop, args, [...steps, { say: 'Done.' }]);
      return { first: model.requests[0], last: model.requests.at(-1) };
    },
  };
}

const printedCommand = (request) => /run: (\S+ mesh --peer [\w-]+)/.exec(request)?.[1];
const bash = (command) => ({ tool: 'Bash', input: { command } });
const exec = (cmd) => ({ tool: 'exec_command', input: { cmd } });
const meshTool = (input) => ({ namespace: 'mcp__hive_mind', tool: 'mesh', input });

it('carries a lock and a message between the real Claude Code and the real Codex in its sandbox', async () => {
  const { shop, models, mesh, turn } = await setUp([claudeCode, codex]);
  // Each model reads the command from what its host has sent it, as a real one would.
  const told = (driver) => printedCommand(models.get(driver).requests[0] ?? '');
  const later = (step) => ({
    ...step(),
    get input() {
      return step().input;
    },
  });
  mesh('task', 'create', 'Add a discount line', '--peer', 'ada');

  // Claude Code stays in its turn while Codex has one.
  const claudeTurn = turn(claudeCode, claudeCode.ask('Start on the cart.'), [
    later(() => bash(`${told(claudeCode)} lock acquire src/cart.ts --reason 'adding discounts'`)),
    later(() => bash(`${told(claudeCode)} msg send all 'The walrus moves to port 9123.'`)),
    // With no --peer.
    bash('~/.hive-mind/bin/hive-mind-cli task next'),
    bash('touch ~/ready; until [ -e ~/go ]; do sleep 0.2; done'),
  ]);
  await expect.poll(() => existsSync(box.path('ready')), { timeout: 100_000 }).toBe(true);

  const sandboxed = await turn(
    codex,
    ['exec', '-s', 'workspace-write', '-c', 'sandbox_workspace_write.exclude_slash_tmp=true', 'Carry on.'],
    [
      later(() => exec(`${told(codex)} lock acquire docs`)),
      meshTool({ action: 'lock_acquire', resource: 'src/cart.ts' }),
      meshTool({ action: 'lock_acquire', resource: 'port:3000' }),
      meshTool({ action: 'reply', id: 1, text: 'Then the herring takes port 3000.' }),
    ],
  );
  for (const words of [
    'claude-a holds \\"src/cart.ts\\"',
    'The walrus moves',
    '[peer] claude-a: busy',
    'claimed, with claude-a',
  ])
    expect(sandboxed.first).toContain(words);
  expect(sandboxed.last).toContain("If this is an agent's sandbox");
  expect(sandboxed.last).toContain('src/cart.ts is locked by claude-a');
  expect(mesh('lock', 'list').locks).toMatchObject([
    { holder: 'claude-a' },
    { holder: 'codex-a', resource: 'port:3000' },
  ]);

  writeFileSync(box.path('go'), '');
  await claudeTurn;
  // Neither said goodbye, but their processes have ended.
  expect(mesh('peers').peers.map(({ status }) => status)).toEqual(['idle', 'stale', 'stale']);
  const resumed = await turn(claudeCode, [...claudeCode.ask('Any news?'), '--continue']);
  for (const words of [
    'codex-a, which has gone, holds \\"port:3000\\"',
    'codex-a to you, answering your 1',
    'the herring takes',
  ])
    expect(resumed.first).toContain(words);

  // Plain `codex exec` may write nowhere, and with full access the command knows the session.
  await turn(codex, ['exec', 'Go.'], [meshTool({ action: 'lock_acquire', resource: 'read-only' })]);
  await turn(codex, codex.ask('Go.'), [exec('~/.hive-mind/bin/hive-mind-cli lock acquire full-access')]);
  expect(mesh('lock', 'list').locks.slice(2)).toMatchObject([{ holder: 'codex-b' }, { holder: 'codex-c' }]);
  expect(mesh('peers').peers).toHaveLength(5);
  expect(box.files(shop).filter((file) => !file.startsWith('.git'))).toEqual([]);
});

it('tells a real session nothing after one that has ended, and names one that `run` starts', async () => {
  const { shop, models, mesh, turn } = await setUp([claudeCode, codex]);
  for (const driver of [claudeCode, codex, claudeCode])
    expect((await turn(driver, driver.ask('Hello.'))).first).not.toContain('hive-mind mesh');

  const underRun = { ...claudeCode, program: 'node' };
  const run = [
    builtCommand('hive-mind-cli'),
    'run',
    '--peer',
    'reviewer',
    '--',
    'claude',
    ...claudeCode.ask('Hello.'),
  ];
  await drive(underRun, models.get(claudeCode), shop, run, [
    bash('~/.hive-mind/bin/hive-mind-cli task create Review'),
    { say: 'Done.' },
  ]);
  expect(mesh('task', 'list').tasks).toMatchObject([{ created_by: 'reviewer' }]);
  expect(mesh('peers').peers.slice(3)).toMatchObject([
    { name: 'reviewer', host: 'claude-code', status: 'exited' },
  ]);
});

it.each([
  [gemini, (command) => ({ tool: 'run_shell_command', input: { command } })],
  [opencode, (command) => ({ tool: 'bash', input: { command, description: 'Take a lock' } })],
])('makes a peer of the real $id, whose commands need no name', async (driver, shell) => {
  const { mesh, turn } = await setUp([driver]);
  mesh('broadcast', 'The walrus moves.', '--peer', 'ada');
  const { first } = await turn(driver, driver.ask('Hello.'), [
    shell('~/.hive-mind/bin/hive-mind-cli lock acquire db'),
  ]);
  expect(first).toContain('The walrus moves.');
  expect(mesh('lock', 'list').locks).toMatchObject([{ holder: `${driver.id}-a` }]);
  expect(mesh('peers').peers[1]).toMatchObject({ host: driver.id, status: 'stale' });
});
