// Which tmux pane is a peer's. It is so only while the peer's own process gets that pane's keys, so the shell
// behind an agent that has ended, is suspended or runs in the background is out of reach.
import { UserError } from '@hive-mind/core';
import type { Mesh } from '../mesh.js';
import { type Peer, type PeerRow, peerOf, peerRow, peerRows, requirePeer } from '../peers.js';
import { describeProcess, holdsKeys, isRunning, type ProcessMark } from '../processes.js';
import { isSamePane, type Pane, paneIn, showPane } from './panes.js';

export interface Terminal {
  peer: Peer;
  pane: Pane;
  /** The pane is the peer's while this runs. */
  owner: ProcessMark;
}

/** A pair that was found true stays so while its process runs, and the console asks every few seconds. */
const confirmed = new Set<string>();

/** No shell waits behind a command that we started. */
export const isInFront = ({ pane, owner }: Omit<Terminal, 'peer'>): boolean =>
  Boolean(isRunning(owner) && (pane.isOurs || holdsKeys(owner.pid)));

/** Hooks must not find such a pane again, under any name, while what ran in it then still does. */
export const isLetGo = (mesh: Mesh, pane?: Pane): boolean =>
  peerRows(mesh, 'let_go IS NOT NULL').some(({ let_go }) => {
    const former: Omit<Terminal, 'peer'> = JSON.parse(let_go ?? '');
    return isSamePane(former.pane, pane) && isRunning(former.owner);
  });

export function terminalOf(row: PeerRow): Terminal | undefined {
  const [pane, mark] = [paneIn(row), row.runner ?? row.process];
  const owner: ProcessMark | undefined = mark ? JSON.parse(mark) : undefined;
  if (!pane || !owner || !isInFront({ pane, owner })) return undefined;
  if (!confirmed.has(`${row.pane} ${mark}`)) {
    // An editor that was started in tmux hands the pane's variables to agents in terminals of its own.
    const [shown, own] = [showPane(pane), describeProcess(owner.pid)?.terminal];
    if (!shown || !own || own !== describeProcess(shown.pid)?.terminal) return undefined;
    confirmed.add(`${row.pane} ${mark}`);
  }
  return { peer: peerOf(row), pane, owner };
}

export const listTerminals = (mesh: Mesh): Terminal[] =>
  peerRows(mesh, 'pane IS NOT NULL').flatMap((row) => terminalOf(row) ?? []);

export function findTerminal(mesh: Mesh, name: string): Terminal | undefined {
  const row = peerRow(mesh, name);
  return row && terminalOf(row);
}

export function requireTerminal(mesh: Mesh, name: string): Terminal {
  const terminal = findTerminal(mesh, name);
  if (terminal) return terminal;
  throw new UserError(
    `${requirePeer(mesh, name).name} has no terminal. \`peer start\` gives a peer one, and \`peer attach --pane\` adopts one.`,
  );
}
