// A host may run the hooks of all its terminals in one server, whose environment is that of the first. So the terminal
// of a session that opens there is found by looking: it is the one that has just begun a turn.

import { existsSync } from 'node:fs';
import { type HostTraits, realPath, type SessionEvent } from '@hive-mind/shim-core/internal';
import type { SignIn } from '../files.js';
import type { Mesh } from '../mesh.js';
import { joinAs, PEER_VARIABLE, peerRow, peerRows, runs, updatePeer } from '../peers.js';
import { describeProcess, foregroundOf, isCalled, startingProcess } from '../processes.js';
import { freeName, sessionRow, shortNameOf } from '../sessions.js';
import { isSamePane, listPanes, paneIn, paneOfEnvironment, usualSocket } from '../terminals/panes.js';
import { readScreen } from '../terminals/screen.js';
import { isLetGo } from '../terminals/terminal.js';

export const isInSharedServer = ({ sharedServer }: HostTraits): boolean =>
  Boolean(sharedServer && startingProcess()?.argv.includes(sharedServer.argument));

function showsHost(panePid: number, host: string): boolean {
  const front = foregroundOf(panePid);
  return isCalled(front && describeProcess(front.pid), shortNameOf(host));
}

/** The line, with the name of the peer whose terminal the session is in. */
export function placed(mesh: Mesh, { cwd, traits }: SessionEvent, line: SignIn): SignIn {
  const own = sessionRow(mesh, line.host, line.session);
  if (runs(own?.runner ?? null)) return line;
  const holders = peerRows(mesh, 'pane IS NOT NULL').filter((row) => runs(row.runner ?? row.process));
  const known = [paneOfEnvironment(), ...holders.map(paneIn)].flatMap((pane) => pane?.socket ?? []);
  const sockets = new Set([usualSocket(), ...known].filter(existsSync).map((path) => realPath(path)));
  const working = new RegExp(traits.sharedServer?.whenWorking ?? '', 'm');
  const [found, rival] = [...sockets]
    .flatMap(listPanes)
    .map((shown) => ({ ...shown, holder: holders.find((row) => isSamePane(paneIn(row), shown.pane)) }))
    .filter(({ holder, folder, pid }) =>
      holder
        ? holder.state !== 'busy' && [null, line.host].includes(holder.host)
        : folder === cwd && showsHost(pid, line.host),
    )
    .filter(({ pane }) => working.test(readScreen(pane) ?? ''));

  if (!found || rival) {
    const runAs = process.env[PEER_VARIABLE];
    return runAs && !peerRow(mesh, runAs)?.pane ? { ...line, runAs } : line;
  }
  if (found.holder) return { ...line, runAs: found.holder.name };
  const runner = foregroundOf(found.pid);
  if (!runner || isLetGo(mesh, found.pane)) return line;
  const [run] = peerRows(mesh, 'runner = ?', JSON.stringify(runner));
  const { name } = joinAs(mesh, (run ?? own)?.name ?? freeName(mesh, line.host));
  updatePeer(mesh, name, { pane: JSON.stringify(found.pane), runner: JSON.stringify(runner) });
  return { ...line, runAs: name };
}
