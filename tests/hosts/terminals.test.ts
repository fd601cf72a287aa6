import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { HOST_PROFILES } from '@hive-mind/cli';
import { activityIn, findTerminal } from '@hive-mind/mesh';
import { runProcess } from '@hive-mind/shim-core/internal';
import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { putTmuxOnPath, tmuxOf } from '#testing/tmux';
import { readScreen } from '../../packages/mesh/src/terminals/screen';
import { inMesh } from '../../packages/mesh/tests/kit';
import { launchChromium } from '../../packages/web/tests/chromium';
import { web } from '../../packages/web/tests/kit';
import {
  claudeCode,
  codex,
  gemini,
  hermes,
  hostEnv,
  NEWER_DRIVERS,
  opencode,
  pi,
  putOnPath,
} from './drivers';
import { startModel } from './mock-model';

const CLI = '.hive-mind/bin/hive-mind-cli';
const MESSAGE = 'The tariff table has moved to billing.';
const soon = (read) => expect.poll(read, { timeout: 60_000, interval: 300 });
const ARGUMENTS = {
  'claude-code': ['--permission-mode', 'default'],
  codex: ['-s', 'danger-full-access', '-m', 'mock'],
};
/** A step for which each asks the user first. */
const needingLeave = (driver, shop) =>
  ({
    codex: {
      tool: 'exec_command',
      input: { cmd: 'rm -rf x', sandbox_permissions: 'require_escalated', justification: 'May I?' },
    },
    hermes: { tool: 'terminal', input: { command: `rm -rf ${shop}/x` } },
    opencode: { tool: 'read', input: { filePath: box.write('outside.txt', 'x') } },
  })[driver.id] ?? driver.work(shop)[0];

async function begin(driver) {
  const [model, shop] = [await startModel({ thinkingMs: 1500 }), box.repo('shop')];
  putTmuxOnPath(box);
  putOnPath(driver);
  driver.configure?.(model);
  expect(box.command('hive-mind', ['install', driver.id, '--no-mcp']).code).toBe(0);
  await driver.approve?.(model, shop);
  driver.skipFirstRun?.(shop);
  const env = hostEnv(driver, model, shop);
  // The model is served by this process, so no command may block it.
  async function cli(...args) {
    const ran = await runProcess(box.path(CLI), args, { cwd: shop, env, timeoutMs: 60_000 });
    expect(ran, ran.stderr).toMatchObject({ code: 0 });
    return args.includes('--json') ? JSON.parse(ran.stdout) : ran.stdout;
  }
  const terminal = (name) => inMesh((mesh) => findTerminal(mesh, name), shop);
  const screen = (name) => readScreen(terminal(name).pane);
  const { screen: patterns } = HOST_PROFILES.find(({ id }) => id === driver.id);
  return {
    model,
    shop,
    env,
    cli,
    terminal,
    screen,
    command: [driver.program, ...(ARGUMENTS[driver.id] ?? [])],
    becomes: (name, activity) =>
      soon(() => activityIn(screen(name), patterns) ?? screen(name)).toBe(activity),
    press: (name, ...keys) => box.run('tmux', ['-S', terminal(name).pane.socket, 'send-keys', ...keys]),
    wake: async (name, text = MESSAGE) =>
      (await cli('msg', 'send', name, text, '--wake', '--peer', 'planner', '--json')).wakings[0].outcome,
    async turn(name, prompt, reply) {
      model.script.push({ say: reply });
      await cli('inject', name, prompt);
      await soon(() => box.frames().map(({ content }) => content)).toContain(reply);
    },
  };
}

it.each([claudeCode, codex, gemini, opencode, hermes, ...NEWER_DRIVERS])(
  'wakes the real $id when it is idle, and never types over its user',
  async (driver) => {
    const { model, shop, cli, command, becomes, press, wake, turn, screen, terminal } = await begin(driver);
    await cli('peer', 'start', 'worker', '--', ...command);
    await becomes('worker', 'ready');
    await turn('worker', 'Add coupons.', 'Coupons are in.');
    await becomes('worker', 'ready');
    expect((await cli('peers', '--json')).peers).toMatchObject([
      { name: 'worker', host: driver.id, session_id: box.frames()[0].session_id },
    ]);

    Object.assign(model, { requests: [], script: [{ say: 'Noted the move.' }] });
    expect(await wake('worker'), screen('worker')).toBe('woken');
    await soon(() => screen('worker')).toContain('Noted the move.');
    expect(model.requests[0]).toMatch(/mesh begins\].*Peer planner to you.*The tariff table has moved/);
    await soon(() => terminal('worker').peer.status).toBe('idle');
    await becomes('worker', 'ready');

    press('worker', '-l', 'half a thought');
    await soon(() => screen('worker')).toContain('half a thought');
    const hasOwnMeans = [claudeCode, codex].includes(driver);
    model.script = hasOwnMeans ? [{ say: 'Noted again.' }] : [];
    expect(await wake('worker', 'And again.')).toBe(hasOwnMeans ? 'woken' : 'not ready');
    if (hasOwnMeans) await soon(() => screen('worker')).toContain('Noted again.');
    expect(screen('worker')).toMatch(/^\W*half a thought(?: {2}|$)/m);

    await soon(() => terminal('worker').peer.status).toBe('idle');
    // pi never asks for leave.
    if (driver === pi) await turn('worker', 's', 'Go on.');
    else {
      model.script = [needingLeave(driver, shop)];
      await cli('inject', 'worker', 's');
      await becomes('worker', 'asking');
      expect(await wake('worker', 'Still there?')).toBe('asking');
    }

    await cli('peer', 'stop', 'worker');
    await cli('harvest');
    const typed = box
      .frames()
      .filter(({ role }) => role === 'user')
      .map(({ content }) => content);
    expect(typed).toEqual(['Add coupons.', 'half a thoughts']);
  },
);

it('tells apart two terminals of the real Codex, whose hooks share one server, and finds a third', async () => {
  const { model, shop, env, cli, command, becomes, turn, terminal, wake } = await begin(codex);
  for (const name of ['first', 'second']) {
    await cli('peer', 'start', name, '--', ...command);
    await becomes(name, 'ready');
  }
  for (const name of ['second', 'first']) await turn(name, `I am ${name}.`, `Hello, ${name}.`);
  const promptOf = (name) =>
    box.frames().find(({ session_id }) => session_id === terminal(name).peer.session_id).content;
  expect(['first', 'second'].map(promptOf)).toEqual(['I am first.', 'I am second.']);

  const own = tmuxOf(box, 'default', env);
  const pane = own.open(shop, ...command);
  await soon(() => own.screen(pane)).toContain('Ask Codex');
  model.script.push({ say: 'Hello, third.' });
  own.run('send-keys', '-t', pane, '-l', 'I am third.');
  await sleep(500);
  own.type(pane, '');
  await soon(() => terminal('codex-a')?.pane.id).toBe(pane);

  // Its server would run a turn though its window has closed.
  await soon(() => terminal('codex-a').peer.status).toBe('idle');
  await cli('peer', 'stop', 'codex-a');
  own.run('kill-server');
  expect(await wake('codex-a')).toBe('out of reach');
});

it("finds the real Claude Code in the user's own tmux through its hooks, until it ends", async () => {
  const { shop, env, cli, command, terminal, becomes } = await begin(claudeCode);
  const own = tmuxOf(box, 'default', env);
  const pane = own.open(shop, 'bash', '--norc');
  own.type(pane, command.join(' '));
  await soon(() => terminal('claude-a')?.pane.id).toBe(pane);
  await becomes('claude-a', 'ready');
  await cli('peer', 'stop', 'claude-a');
  own.type(pane, '/clear');
  await soon(async () => (await cli('peers', '--json')).peers.map(({ name }) => name)).toContain('claude-b');
  expect(terminal('claude-b')).toBeUndefined();
  await cli('peer', 'attach', 'claude-b', '--pane', pane);
  await becomes('claude-b', 'ready');
  await cli('inject', 'claude-b', '/exit');
  await soon(() => terminal('claude-b')).toBeUndefined();
});

it('keeps the real Claude Code going after Ctrl-Z', async () => {
  const { cli, command, becomes, press, turn } = await begin(claudeCode);
  await cli('peer', 'start', 'worker', '--', ...command);
  await becomes('worker', 'ready');
  press('worker', 'C-z');
  await sleep(2000);
  await becomes('worker', 'ready');
  await turn('worker', 'Still there?', 'Still here.');
});

it('answers the real Claude Code from the browser, while a local terminal shows the same pane', async () => {
  const { model, shop, env, cli, command } = await begin(claudeCode);
  await cli('peer', 'start', 'worker', '--', ...command);
  const window = tmuxOf(box, 'window', env);
  const local = window.open(shop, box.path(CLI), 'peer', 'attach', 'worker');
  const { origin, token } = web('--terminals');
  const browser = await launchChromium(box.env);
  try {
    const page = await browser.newPage();
    await page.goto(`${origin}/terminals?token=${token}`);
    const tile = page.getByRole('region', { name: 'worker' });
    await tile.getByText('Waiting for you').waitFor();
    await tile.getByText('for shortcuts').waitFor();
    model.script.push(claudeCode.work(shop)[0], { say: 'The cart is written.' });
    await tile.locator('.glass').click();
    await page.keyboard.type('Write the cart.', { delay: 20 });
    await sleep(400);
    await page.keyboard.press('Enter');
    await tile.getByText('Needs your answer').waitFor();
    await soon(() => window.screen(local)).toContain('Do you want to create cart.js?');
    await page.keyboard.press('Enter');
    await tile.getByText('The cart is written.').waitFor();
    expect(box.read(join(shop, 'cart.js'))).toContain('total');
    await soon(() => window.screen(local)).toContain('The cart is written.');
  } finally {
    await browser.close();
  }
});
