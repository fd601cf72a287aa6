import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { REPO } from '#testing/sandbox';
import { socketsOf, tmuxOf } from '#testing/tmux';
import { isRunning, markOf } from '../../packages/mesh/src/processes';
import { session } from '../../packages/mesh/tests/kit';
import { cli, fileSoon, howStarted, peers, recorder, screenOf, shop, soon, terminal } from './kit';

const CLI = `${REPO}packages/cli/dist/hive-mind-cli.cjs`;
const AWKWARD = ['a b', ';', "it's", '$(touch x)', '#{pid}', '', '--json', 'line\nbreak', 'x'.repeat(30_000)];

it('starts a peer with its arguments, folder and environment, once, and stops it', async () => {
  recorder('agent');
  const cwd = box.folder('shop/#{a} b');
  const start = () =>
    box.cli(['peer', 'start', 'a', '--json', '--', 'agent', ...AWKWARD], {
      cwd,
      env: { API_KEY: 'our-k3y;x' },
    }).json;
  expect(start()).toMatchObject({ name: 'a', reused: false });
  expect(await howStarted()).toMatchObject({
    args: AWKWARD,
    cwd,
    env: { API_KEY: 'our-k3y;x', HIVE_MIND_PEER: 'a' },
  });
  expect([start().reused, socketsOf(box).length, peers().a.has_terminal]).toEqual([true, 1, true]);
  expect(box.filesHolding('our-k3y', box.root)).toEqual(['home/started']);

  const { owner } = terminal('a');
  expect(cli('peer', 'stop', 'a', '--json').json).toEqual({ name: 'a', ended: true });
  await soon(() => box.run('sh', ['-c', `kill -0 ${owner.pid}`]).code).toBe(1);
  expect([peers().a.status, socketsOf(box)]).toEqual(['exited', []]);
});

it('says what is missing', () => {
  expect(cli('peer', 'start', 'a', '--', 'no-such-agent')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no-such-agent was not found'),
  });
  expect(cli('peer', 'start', 'a').stderr).toContain('Give the command');
  expect(cli('inject', 'a', 'hello').stderr).toContain('No peer is called a');
  box.run('rm', [`${box.bin}/tmux`]);
  expect(cli('peer', 'start', 'a', '--', 'cat').stderr).toMatch(/Install it with `.*install tmux`/);
});

it('binds a conversation once, unless it is forced', async () => {
  recorder('codex');
  const earlier = session('codex', shop(), 'conversation-1');
  await earlier.prompt('Add coupons.');
  await earlier.reply();
  cli('peer', 'leave', '--peer', 'codex-a');
  expect(cli('peer', 'start', 'one', '--kind', 'codex', '--last', '--', 'codex', '-m', 'x').code).toBe(0);
  expect((await howStarted()).args).toEqual(['resume', 'conversation-1', '-m', 'x']);
  for (const way of [['--continue'], ['--resume', 'conv'], ['--', 'codex', 'resume', 'conversation-1']])
    expect(cli('peer', 'start', 'two', '--kind', 'codex', ...way)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('one has that conversation open'),
    });
  expect(cli('peer', 'start', 'two', '--kind', 'codex', '--last', '--force', '--json').json.session_id).toBe(
    'conversation-1',
  );
  expect(peers().one.has_terminal).toBe(true);
});

it('types text as text, and Enter, even in copy mode', async () => {
  recorder('agent');
  cli('peer', 'start', 'a', '--', 'agent');
  await soon(() => screenOf('a')).toContain('recording');
  box.run('tmux', ['-S', terminal('a').pane.socket, 'copy-mode']);
  const lines = ['Enter', 'C-c;', '-l $HOME #{pid} é😀\\'];
  for (const line of lines) expect(cli('inject', 'a', '--', line).code).toBe(0);
  await fileSoon('typed').toBe(`${lines.join('\n')}\n`);
  expect(cli('inject', 'a', '\x1b[201~').stderr).toContain('control character');
});

it('is joined from a terminal, left running, and gives its exit code at the end', async () => {
  recorder('agent');
  cli('peer', 'start', 'a', '--', 'agent');
  const window = tmuxOf(box, 'window');
  const pane = window.open(
    shop(),
    'sh',
    '-c',
    `for each in 1 2; do node ${CLI} peer attach a; echo "code $?"; read x; done`,
  );
  await soon(() => window.screen(pane)).toContain('recording');
  window.run('send-keys', '-t', pane, 'C-\\');
  await soon(() => window.screen(pane)).toContain('code 0');
  window.type(pane, '');
  await soon(() => window.screen(pane)).toContain('recording');
  window.type(pane, 'exit');
  await soon(() => window.screen(pane)).toMatch(/recording\nexit\ncode 7/);
  expect(terminal('a')).toBeUndefined();
});

it("adopts a pane of the user's, lets go of it, and never reaches the shell that is left", async () => {
  recorder('agent');
  const own = tmuxOf(box);
  const pane = own.open(shop(), 'bash', '--norc');
  own.type(pane, 'agent');
  await howStarted();
  expect(cli('peer', 'attach', 'a', '--pane', '%99').stderr).toContain('no pane %99');
  expect(cli('peer', 'attach', 'a', '--pane', pane).code).toBe(0);
  expect(cli('peer', 'attach', 'b', '--pane', pane).stderr).toContain("a's already");
  expect(cli('peer', 'stop', 'a', '--json').json.ended).toBe(false);
  expect(cli('inject', 'a', 'no').code).toBe(1);

  cli('peer', 'attach', 'a', '--pane', pane);
  expect(cli('inject', 'a', 'exit').code).toBe(0);
  await soon(() => terminal('a')).toBeUndefined();
  expect(cli('inject', 'a', 'echo reached').stderr).toContain('has no terminal');
  expect([box.read('typed'), own.screen(pane).includes('reached')]).toEqual(['exit\n', false]);
});

it('does not reach the shell behind an agent that is suspended, or runs in the background', async () => {
  box.write(
    `${box.bin}/agent`,
    `#!${process.execPath}\nconsole.log('up'); setInterval(() => {}, 1000);`,
    0o755,
  );
  const own = tmuxOf(box);
  const pane = own.open(shop(), 'bash', '--norc');
  own.type(pane, 'agent');
  await soon(() => own.screen(pane)).toContain('up');
  cli('peer', 'attach', 'a', '--pane', pane);
  own.run('send-keys', '-t', pane, 'C-z');
  await soon(() => terminal('a')).toBeUndefined();
  own.type(pane, 'bg');
  await soon(() => own.screen(pane)).toContain('agent &');
  expect(cli('inject', 'a', 'echo reached').code).toBe(1);
  own.type(pane, 'fg');
  await soon(() => terminal('a')?.pane.id).toBe(pane);
});

it('adopts the shell that asks for its own pane', async () => {
  const own = tmuxOf(box);
  const pane = own.open(shop(), 'bash', '--norc');
  own.type(pane, `node ${CLI} peer attach me --pane $TMUX_PANE; echo "code $?"`);
  await soon(() => own.screen(pane)).toContain('code 0');
  cli('inject', 'me', 'echo', '-e', '/usr');
  await soon(() => own.screen(pane)).toMatch(/^\/usr$/m);
});

it('goes on after Ctrl-Z, and stops a command that ignores the hang-up', async () => {
  const script = "trap '' HUP; echo $$ >~/pid; kill -TSTP $$; echo resumed; while :; do sleep 1; done";
  cli('peer', 'start', 'a', '--', 'sh', '-c', script);
  await soon(() => screenOf('a')).toContain('resumed');
  cli('peer', 'stop', 'a');
  await soon(() => isRunning(markOf(Number(box.read('pid'))))).toBe(false);
});

it('keeps a running terminal within reach when its project is forgotten, or the mesh is off', () => {
  cli('peer', 'start', 'a', '--', 'cat');
  expect(cli('forget', '--project', '.', '--yes').code).toBe(0);
  box.write(`${box.dataDir}/config.json`, '{"mesh":false}');
  expect([cli('inject', 'a', 'no').code, cli('peer', 'stop', 'a').code, socketsOf(box)]).toEqual([1, 0, []]);
});

it('joins a conversation that is running, however it is spelled, and takes a fork for a new one', () => {
  recorder('claude');
  const start = (...words) => cli('peer', 'start', '--json', '--', 'claude', ...words).json;
  expect(start('--resume=conversation-1')).toMatchObject({ name: 'claude-a', session_id: 'conversation-1' });
  expect(start('-r', 'conversation-1')).toMatchObject({ name: 'claude-a', reused: true });
  expect(start('-r', 'conversation-1', '--fork-session')).toMatchObject({ name: 'claude-b', reused: false });
});

it("lets no agent type in the user's name", () => {
  recorder('claude');
  for (const name of ['a', 'b']) cli('peer', 'start', name, '--', 'claude');
  const { stderr } = box.cli(['inject', 'b', 'yes'], { cwd: shop(), env: { HIVE_MIND_PEER: 'a' } });
  expect(stderr).toContain('An agent cannot type for the user');
});
