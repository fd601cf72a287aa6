import { spawnSync } from 'node:child_process';
import { exitOf } from './own-server.js';
import { type Pane, paneOfEnvironment } from './panes.js';

/** Shows a pane in this terminal until it ends or is left. Gives its command's exit code, if we started that. */
export function attachTo(pane: Pane): number {
  const isInside = paneOfEnvironment()?.server === pane.server;
  const joining = isInside ? `switch-client -t ${pane.id}` : `attach-session -E -t ${pane.id}`;
  // One command, so that a program which ends at once cannot leave us attached to nothing.
  const args = [
    '-S',
    pane.socket,
    'if-shell',
    '-F',
    '-t',
    pane.id,
    pane.isOurs ? '#{!=:#{@exit},}' : '0',
    '',
    joining,
  ];
  // tmux takes a terminal for less than it is, unless it is told.
  const colours = /^(?:truecolor|24bit)$/.test(process.env.COLORTERM ?? '') ? ['-T', 'RGB'] : [];
  // It refuses a terminal that this machine has no entry for, as a newer one is over ssh.
  const TERM = spawnSync('tput', ['longname']).status === 0 ? process.env.TERM : 'xterm-256color';
  const { status } = spawnSync('tmux', ['-u', ...colours, ...args], {
    stdio: 'inherit',
    env: isInside ? process.env : { ...process.env, TMUX: undefined, TERM },
  });
  const ending = pane.isOurs ? exitOf(pane) : undefined;
  // Its last words, such as an error or how to resume, went with tmux's screen.
  if (ending?.output) process.stdout.write(`${ending.output}\x1b[0m\n`);
  return ending?.code ?? status ?? 1;
}
