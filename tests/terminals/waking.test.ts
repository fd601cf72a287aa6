// The real hosts are woken in tests/hosts. Here a stand-in, which draws a prompt and runs the installed hooks, shows the limits.
import { join } from 'node:path';
import { WAKE_LINE } from '@hive-mind/shim-core/internal';
import { beforeEach, expect, it } from 'vitest';
import { install } from '#testing/host-session';
import { box } from '#testing/isolate';
import { tmuxOf } from '#testing/tmux';
import { claudeCode } from '../../packages/claude-code-hooks/tests/fixture';
import { connect } from '../../packages/mcp-server/tests/kit';
import { cli, fileSoon, screenOf, shop, soon, terminal } from './kit';

const READY = /─\n‸❯\n─/;

beforeEach(() => {
  const script = `#!${process.execPath}
const { execSync } = require('node:child_process');
const { appendFileSync } = require('node:fs');
const commands = ${JSON.stringify(install(box, claudeCode))};
const fire = (hook_event_name, more) =>
  execSync(commands[hook_event_name], { input: JSON.stringify({ hook_event_name, session_id: 'session-' + process.pid, cwd: process.cwd(), ...more }) });
const draw = () => process.stdout.write('\\x1bc───\\n❯\\n───\\x1b[2;3H');
fire('SessionStart');
draw();
require('node:readline').createInterface({ input: process.stdin, terminal: false }).on('line', (prompt) => {
  const prompt_id = String(Date.now());
  const told = fire('UserPromptSubmit', { prompt, prompt_id });
  appendFileSync(process.env.HOME + '/turns', prompt + ' ' + told + '\\n');
  if (prompt === 'work') return process.stdout.write('\\x1bcThinking');
  fire('Stop', { prompt_id, last_assistant_message: 'Done.' });
  draw();
});`;
  box.write(join(box.bin, 'claude'), script, 0o755);
});

async function ready() {
  cli('peer', 'start', 'worker', '--', 'claude');
  await soon(() => screenOf('worker')).toMatch(READY);
}
const wake = (text = 'Look at the cart.') =>
  cli('ask', 'worker', text, '--peer', 'planner', '--json').json.wakings[0].outcome;

it("types one fixed line, which is not stored as the user's, and the message comes fenced", async () => {
  await ready();
  expect(cli('msg', 'send', 'worker', 'No hurry.', '--peer', 'planner').stdout).toBe(
    'Sent message 1 to worker.\n',
  );
  expect(wake('/exit\nrm -rf .')).toBe('woken');
  await fileSoon('turns').toMatch(
    /^\[hive-mind mesh\] Check messages\. .*mesh begins.*Peer planner to you.*\/exit.*\n$/,
  );
  await soon(() => box.frames().map(({ content }) => content)).toEqual(['Done.']);
});

it('types nothing into a busy peer, a half-written prompt, or a program that it does not know', async () => {
  await ready();
  const press = (keys) => box.run('tmux', ['-S', terminal('worker').pane.socket, 'send-keys', '-l', keys]);
  press('work');
  await soon(() => screenOf('worker')).toContain('work');
  expect(wake()).toBe('not ready');
  press('\r');
  await soon(() => screenOf('worker')).toContain('Thinking');
  expect(wake()).toBe('busy');
  cli('peer', 'start', 'shell', '--', 'cat');
  cli('ask', 'shell', 'Hello?', '--peer', 'planner');
  expect(box.read('turns') + screenOf('worker') + screenOf('shell')).not.toContain(WAKE_LINE);
});

it('stops waking a peer that no person has written to, until one does', async () => {
  await ready();
  const outcomes = [];
  for (let round = 0; round < 6; round++) {
    outcomes.push(wake());
    await soon(() => screenOf('worker')).toMatch(READY);
  }
  expect(outcomes).toEqual([...Array(5).fill('woken'), 'too often']);
  cli('inject', 'worker', 'Carry on.');
  await soon(() => screenOf('worker')).toMatch(READY);
  expect(wake()).toBe('woken');
});

it('lets no tool type', async () => {
  await ready();
  const { call } = await connect({ folder: 'shop', tools: 'all' });
  expect(
    (await call('mesh', { action: 'ask', peer: 'planner', to: 'worker', text: 'Hello?' })).wakings,
  ).toEqual([{ peer: 'worker', outcome: 'out of reach' }]);
  expect(screenOf('worker')).toMatch(READY);
});

it('finds an agent in tmux through its hooks, but not one that has only inherited the variables', async () => {
  const own = tmuxOf(box);
  const pane = own.open(shop(), 'claude');
  await soon(() => terminal('claude-a')?.pane.id).toBe(pane);
  const shell = own.open(shop(), 'cat');
  const inherited = own
    .run('display-message', '-p', '-t', shell, 'TMUX=#{socket_path},#{pid},0 TMUX_PANE=#{pane_id}')
    .split(' ');
  const editor = tmuxOf(box, 'editor');
  const inEditor = editor.open(shop(), 'env', ...inherited, 'claude');
  await soon(() => editor.screen(inEditor)).toContain('❯');
  expect(cli('inject', 'claude-b', 'hello').stderr).toContain('has no terminal');

  expect(cli('peer', 'stop', 'claude-a', '--json').json.ended).toBe(false);
  own.type(pane, 'Still here.');
  await fileSoon('turns').toContain('Still here.');
  expect(terminal('claude-a')).toBeUndefined();
});
