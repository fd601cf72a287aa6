// A terminal that we start has a tmux server to itself. That server inherits the caller's environment, so no key of
// theirs is written to a file or a command line, and the user's own tmux and its settings stay out of it.
import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '@hive-mind/core';
import { type Env, quoteForShell } from '@hive-mind/shim-core/internal';
import { describeProcess, isRunning, markOf } from '../processes.js';
import { PANE_FORMAT, type Pane, readPane, type ShownPane, showPane } from './panes.js';
import { inTurn, tmux } from './tmux.js';

const SETTINGS = {
  status: 'off',
  // Every key but Ctrl-\ is the agent's.
  prefix: 'None',
  mouse: 'on',
  'escape-time': '10',
  'focus-events': 'on',
  'extended-keys': 'on',
  'set-titles': 'on',
  'set-titles-string': '#T',
  'set-clipboard': 'on',
  'allow-passthrough': 'on',
  'history-limit': '10000',
  // Whoever watches sees all of it.
  'window-size': 'smallest',
  'remain-on-exit-format': '',
  // The terminfo of macOS lacks tmux's own entry.
  'default-terminal': process.platform === 'darwin' ? 'screen-256color' : 'tmux-256color',
};

/** It takes the command from a variable, since tmux limits the length of its own and reads `;` in them. */
const COMMAND_VARIABLE = 'HIVE_MIND_COMMAND';
/** The server outlasts its command for this many seconds, so that whoever attaches gets the exit code and the last screen. */
const LINGER_SECONDS = 30;
const GRACE_MS = 3000;
/** There is no shell for Ctrl-Z to return to, so a command that suspends itself goes on at once. Its own `tmux` is the user's. */
const WRAPPER = `trap : INT QUIT; set -m
eval "unset ${COMMAND_VARIABLE}; (unset TMUX TMUX_PANE; exec $${COMMAND_VARIABLE})"; code=$?
while [ $code -gt 128 ] && jobs -p %+ >/dev/null 2>&1; do fg >/dev/null; code=$?; done
exec tmux set -g @exit $code \\; set -g remain-on-exit on \\; run-shell -b 'sleep ${LINGER_SECONDS}; rm -f #{q:socket_path}; kill #{pid}' \\; detach-client -s main -E true 2>/dev/null`;

export interface Launching {
  command: string[];
  cwd: string;
  env: Env;
  columns?: number;
  rows?: number;
}

/** The socket has the peer's name, so that the user can find it without us. */
export function startServer(name: string, { command, cwd, env, columns, rows }: Launching): ShownPane {
  const size = ['-x', String(columns || 100), '-y', String(rows || 30)];
  const commands = inTurn(
    ['start-server'],
    ...Object.entries(SETTINGS).map((setting) => ['set', '-gq', ...setting]),
    ['bind-key', '-n', 'C-\\', 'detach-client'],
    ['new-session', '-d', '-s', 'main', ...size, '-P', '-F', PANE_FORMAT, '/bin/sh', '-c', WRAPPER],
  );
  const line = command.map((word) => quoteForShell(word)).join(' ');
  const server = [
    '-L',
    `hive-mind-${name.replace(/[^\w-]/g, '').slice(0, 16)}-${randomBytes(3).toString('hex')}`,
    '-f',
    '/dev/null',
  ];
  const printed = tmux([...server, ...commands], {
    cwd,
    env: { ...env, TMUX: undefined, TMUX_PANE: undefined, [COMMAND_VARIABLE]: line },
  });
  if (!printed) throw new UserError('tmux could not start a terminal. It must be version 3.2 or later.');
  const shown = readPane(printed);
  return { ...shown, pane: { ...shown.pane, isOurs: true } };
}

/** Hangs up, as a closed window does, and kills a command that runs on regardless. */
export async function stopServer(pane: Pane): Promise<void> {
  const shown = showPane(pane);
  if (!shown) return;
  const { foreground = 0 } = describeProcess(shown.pid) ?? {};
  const command = markOf(foreground);
  tmux(['-S', pane.socket, 'kill-server']);
  rmSync(pane.socket, { force: true });
  const runsOn = () => foreground > 1 && isRunning(command);
  for (const end = Date.now() + GRACE_MS; runsOn() && Date.now() < end; ) await sleep(50);
  if (runsOn()) process.kill(-foreground, 'SIGKILL');
}

/** How its command ended, if it has. */
export function exitOf({ socket, id }: Pane): { code: number; output: string } | undefined {
  const code = tmux(['-S', socket, 'show-options', '-gqv', '@exit'])?.trim();
  if (!code) return undefined;
  const output = tmux(['-S', socket, 'capture-pane', '-p', '-e', '-J', '-S', '-', '-t', id]) ?? '';
  return { code: Number(code), output: output.replace(/^Pane is dead .*/m, '').trimEnd() };
}
