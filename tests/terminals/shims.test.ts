import { existsSync, rmSync } from 'node:fs';
import { beforeEach, expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { socketsOf, tmuxOf } from '#testing/tmux';
import { howStarted, peers, recorder, shop, soon } from './kit';

const BASHRC = '# Mine.\nalias ll="ls -l"';
const hiveMind = (...args) => box.command('hive-mind', args, { env: { SHELL: '/bin/bash' } });
const install = (host = 'claude-code') => hiveMind('install', host, '--shims', '--no-mcp', '--force');

beforeEach(() => {
  box.write('.bashrc', BASHRC);
  expect(install().code).toBe(0);
  recorder('claude');
});

/** Types a line into a new shell, in a window that is no tmux as far as that shell can tell. */
function typed(line) {
  const window = tmuxOf(box, 'window');
  const pane = window.open(shop(), 'env', '-u', 'TMUX', '-u', 'TMUX_PANE', 'bash');
  window.type(pane, `${line}; echo "code $?"`);
  return {
    shows: (text) => soon(() => window.screen(pane)).toMatch(text),
    type: (text) => window.type(pane, text),
  };
}

it('runs the plain command as a peer, with its arguments, environment and exit code', async () => {
  const window = typed(
    `NODE_OPTIONS=--no-warnings TERM=xterm-unheard-of KEY='a b' claude --model 'x y' '' -- ';'`,
  );
  const { args, cwd, env } = await howStarted();
  expect([args, cwd]).toEqual([['--model', 'x y', '', '--', ';'], shop()]);
  expect(env).toMatchObject({ NODE_OPTIONS: '--no-warnings', KEY: 'a b', HIVE_MIND_PEER: 'claude-a' });
  expect(env.TMUX).toBeUndefined();
  expect(peers()['claude-a']).toMatchObject({ host: 'claude-code', has_terminal: true });
  await window.shows('recording');
  window.type('exit');
  await window.shows('code 7');
});

it('shows what a program that ends at once has said', async () => {
  await typed('EXIT_AT_ONCE=3 claude --mistyped').shows(/recording\ncode 3/);
});

it.each([
  ['with a flag for scripts', 'claude -p hello'],
  ['with a command that is no session', 'claude mcp list'],
  ['in a pipe', 'claude </dev/null'],
  ['with a file that only this shell has open', 'claude --settings <(echo {})'],
  ['in a terminal that can draw nothing', 'TERM=dumb claude'],
  ['inside tmux', 'TMUX=/elsewhere,1,0 claude'],
  ['without tmux', 'rm "$HOME/../bin/tmux"; claude'],
  ['without us', 'rm -r ~/.hive-mind/runtime; claude'],
  ['with the mesh off', `echo '{"mesh":false}' >~/.hive-mind/config.json; claude`],
])('goes straight to the real program %s', async (_, line) => {
  await typed(`export EXIT_AT_ONCE=4; ${line}`).shows(/\nrecording\ncode 4/);
  expect((await howStarted()).env.HIVE_MIND_PEER).toBeUndefined();
  expect(socketsOf(box)).toHaveLength(1);
});

it("does not go round in circles with another tool's wrapper", async () => {
  box.write('wrapper/claude', '#!/bin/sh\nPATH=$HOME/.hive-mind/shims:$PATH exec claude "$@"\n', 0o755);
  await typed('PATH=~/.hive-mind/shims:~/wrapper:$PATH EXIT_AT_ONCE=5 claude').shows('code 5');
});

it('adds one block with a backup, and takes it out exactly with the last shim', () => {
  install();
  install('codex');
  expect(box.read('.bashrc').match(/hive-mind:shims:begin/g)).toHaveLength(1);
  expect(box.files(`${box.dataDir}/backups`).filter((name) => name.endsWith('.bashrc'))).toHaveLength(1);
  box.write('.bashrc', `${box.read('.bashrc')}export LATER=1\n`);
  hiveMind('uninstall', 'codex');
  expect(box.read('.bashrc')).toContain('shims');
  expect(hiveMind('status', '--json').json.hosts.map(({ host }) => host)).not.toContain('hive-mind-shims');
  hiveMind('uninstall');
  expect([box.read('.bashrc'), existsSync(`${box.dataDir}/shims`)]).toEqual([
    `${BASHRC}\nexport LATER=1\n`,
    false,
  ]);
});

it('leaves no trace after --no-shims or a purge, and names the command that installs tmux', () => {
  hiveMind('install', 'claude-code', '--no-shims', '--force');
  expect(box.read('.bashrc')).toBe(BASHRC);
  rmSync(`${box.bin}/tmux`);
  rmSync(box.path('.bashrc'));
  expect(install().stderr).toMatch(/Install it with `.*install tmux`/);
  hiveMind('uninstall', '--purge', '--yes');
  expect(['.bashrc', '.hive-mind'].filter((name) => existsSync(box.path(name)))).toEqual([]);
});

it('comes first in a login shell too, whose profile puts another folder in front', () => {
  const profile = '. ~/.bashrc\nPATH=~/.local/bin:$PATH\n';
  box.write('.profile', profile);
  recorder('claude', box.path('.local/bin'));
  install();
  expect(box.run('bash', ['-lc', 'command -v claude']).stdout).toBe(`${box.dataDir}/shims/claude\n`);
  hiveMind('uninstall');
  expect([box.read('.profile'), box.read('.bashrc')]).toEqual([profile, BASHRC]);
});
