// Real tmux servers in a sandbox, each on a socket of its own.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { type Sandbox, which } from './sandbox.js';

const TMUX = which('tmux') ?? 'tmux';

export function putTmuxOnPath(box: Sandbox): void {
  for (const name of ['tmux', 'rm', 'env', 'stty', 'seq', 'yes'])
    if (!existsSync(join(box.bin, name))) symlinkSync(which(name) ?? name, join(box.bin, name));
}

export function socketsOf(box: Sandbox): string[] {
  const folder = join(box.env.TMUX_TMPDIR ?? '', `tmux-${process.getuid?.()}`);
  return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}

export function endServersOf(box: Sandbox): void {
  for (const socket of socketsOf(box)) spawnSync(TMUX, ['-S', socket, 'kill-server']);
}

/** Stands for the user's own tmux or, with another name, for a window of their terminal. */
export function tmuxOf(box: Sandbox, name = 'default', env = box.env) {
  const run = (...words: string[]) =>
    execFileSync(TMUX, ['-u', '-L', name, '-f', '/dev/null', ...words], {
      env: { ...env, LANG: 'C.UTF-8', HISTFILE: '/dev/null' },
      encoding: 'utf8',
    }).trimEnd();
  return {
    run,
    /** Gives the new pane's id. */
    open: (cwd: string, ...command: string[]) =>
      run('new-session', '-d', '-P', '-F', '#{pane_id}', '-x', '140', '-y', '40', '-c', cwd, ...command),
    screen: (pane: string) => run('capture-pane', '-p', '-J', '-t', pane),
    type: (pane: string, line: string) => run('send-keys', '-t', pane, '-l', `${line}\r`),
  };
}
