// The mesh at a glance.
import type { Memory } from '@hive-mind/core';
import { shortHash } from '@hive-mind/shim-core/internal';
import { type Handoff, listHandoffs } from './handoffs.js';
import { type Lock, listLocks } from './locks.js';
import type { Mesh } from './mesh.js';
import { inbox, type Message } from './messages.js';
import { hasDatabase, withDatabase } from './open-mesh.js';
import { livePeers, type Peer } from './peers.js';
import { listTasks, type Task } from './tasks.js';
import { iso } from './time.js';

export interface MeshProject {
  key: string;
  root?: string;
  active_at: string;
}

/** The projects in which a peer is remembered, the latest first. Each can be given to `withMesh`. */
export function listMeshProjects(dataDir: string): MeshProject[] {
  if (!hasDatabase(dataDir)) return [];
  const rows = withDatabase(dataDir, (store) =>
    store.all<{ key: string; root: string | null; at: number }>(
      'SELECT key, root, max(seen_at) AS at FROM projects JOIN peers ON project = no GROUP BY no ORDER BY at DESC',
    ),
  );
  return rows.map(({ key, root, at }) => ({ key, root: root ?? undefined, active_at: iso(at) }));
}

/** It differs from the last one if anything has happened since, even if only a lock expired or a peer went stale. */
export function cursorOf(mesh: Mesh): string {
  return shortHash(JSON.stringify([mesh.version, livePeers(mesh), listLocks(mesh).length]));
}

export interface Overview {
  you?: string;
  peers: Peer[];
  tasks: Task[];
  locks: Lock[];
  handoffs: Handoff[];
  unread: Message[];
}

/** Everything that is live, held or waiting. */
export function overviewFor(mesh: Mesh, memory: Memory, peer: Peer | undefined): Overview {
  return {
    you: peer?.name,
    peers: livePeers(mesh),
    tasks: listTasks(mesh),
    locks: listLocks(mesh),
    handoffs: listHandoffs(mesh, memory),
    unread: peer ? inbox(mesh, peer) : [],
  };
}
