import type { Env } from '@hive-mind/shim-core/internal';
import { type Lock, releaseAllLocks } from './locks.js';
import type { Mesh } from './mesh.js';
import { isLiveRow, joinAs, type Peer, peerRow, requirePeer, runs, updatePeer } from './peers.js';
import { markOf } from './processes.js';
import { Refusal } from './refusal.js';

export function requireFreeName(mesh: Mesh, name: string): void {
  const row = peerRow(mesh, name);
  if (row && (runs(row.runner) || ((row.runner || row.session) && isLiveRow(row))))
    throw new Refusal(`${row.name} is running already. Choose another name.`, { name: row.name });
}

/** Joins as a peer that is live for as long as this process is. */
export function startRun(mesh: Mesh, name: string): Peer {
  return mesh.change(() => {
    requireFreeName(mesh, name);
    joinAs(mesh, name);
    const runner = JSON.stringify(markOf(process.pid));
    updatePeer(mesh, name, {
      runner,
      state: 'busy',
      host: null,
      pane: null,
      session: null,
      checkout: mesh.project.checkout ?? null,
    });
    return requirePeer(mesh, name);
  });
}

/** Gives the locks that it released. Its unfinished tasks can then be taken over. */
export function leave(mesh: Mesh, peer: Peer): Lock[] {
  return mesh.change(() => {
    const released = releaseAllLocks(mesh, peer);
    // Its terminal runs on, and must not be lost.
    const { pane, runner = null } = peerRow(mesh, peer.name) ?? {};
    updatePeer(mesh, peer.name, { state: 'exited', runner: pane ? runner : null, seen_at: Date.now() });
    mesh.record(peer.name, 'peer.exited');
    return released;
  });
}

/** This process's environment, with the variable that our launcher hid from Node. */
export function usersEnvironment(): Env {
  const { HIVE_MIND_NODE_OPTIONS: hidden, ...env } = process.env;
  return hidden === undefined ? env : { ...env, NODE_OPTIONS: hidden };
}
