import { UserError } from '@hive-mind/core';
import type { Env } from '@hive-mind/shim-core/internal';

const TIMEOUT_MS = 3000;
const INSTALLERS = {
  brew: 'brew install tmux',
  'apt-get': 'sudo apt-get install tmux',
  dnf: 'sudo dnf install tmux',
  pacman: 'sudo pacman -S tmux',
  zypper: 'sudo zypper install tmux',
  apk: 'sudo apk add tmux',
};

// Loaded late, since a prompt hook must not pay for it.
const childProcess = (): typeof import('node:child_process') => require('node:child_process');

interface TmuxOptions {
  input?: string;
  cwd?: string;
  env?: Env;
}

/** Gives what tmux printed, or nothing if it failed, as it does once a server or a pane has gone. */
export function tmux(args: string[], options: TmuxOptions = {}): string | undefined {
  const { status, stdout } = childProcess().spawnSync('tmux', ['-u', ...args], {
    ...options,
    encoding: 'utf8',
    timeout: TIMEOUT_MS,
    maxBuffer: 2 ** 26,
  });
  return status === 0 ? stdout : undefined;
}

/** Several commands as one command line. */
export const inTurn = (...commands: string[][]): string[] =>
  commands.flatMap((words, at) => (at > 0 ? [';', ...words] : words));

export const isOnPath = (program: string, options: TmuxOptions = {}): boolean =>
  childProcess().spawnSync('/bin/sh', ['-c', 'command -v "$1"', 'sh', program], options).status === 0;

/** What to tell a user who lacks tmux. */
export function whyNoTmux(env?: Env): string | undefined {
  if (process.platform === 'win32') return 'Terminals need tmux, which Windows lacks. They work in WSL.';
  if (isOnPath('tmux', { env })) return undefined;
  const usual = process.platform === 'darwin' ? INSTALLERS.brew : INSTALLERS['apt-get'];
  const [, command = usual] =
    Object.entries(INSTALLERS).find(([program]) => isOnPath(program, { env })) ?? [];
  return `Terminals need tmux. Install it with \`${command}\`.`;
}

export function requireTmux(): void {
  const reason = whyNoTmux();
  if (reason) throw new UserError(reason);
}
