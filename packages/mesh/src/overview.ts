// The mesh at a glance.
import type { Memory } from '@hive-mind/core';
import type { Project } from '@hive-mind/shim-core/internal';
import { listHandoffs } from './handoffs.js';
import { listLocks } from './locks.js';
import type { Mesh } from './mesh.js';
import { inbox } from './messages.js';
import { hasDatabase, withDatabase } from './open-mesh.js';
import { livePeers, type Peer } from './peers.js';
import { listTasks } from './tasks.js';

/** The projects in which a peer is remembered, the latest first. Each can be given to `withMesh`. */
export function listMeshProjects(dataDir: string, { withPanes = false } = {}): Project[] {
  if (!hasDatabase(dataDir)) return [];
  const rows = withDatabase(dataDir, (store) =>
    store.all<{ key: string; root: string | null }>(
      `SELECT key, root FROM projects JOIN peers ON project = no WHERE NOT ? OR pane IS NOT NULL GROUP BY no ORDER BY max(seen_at) DESC`,
      Number(withPanes),
    ),
  );
  return rows.map(({ key, root }) => ({ key, root: root ?? undefined }));
}

/** Everything that is live, held or waiting. */
export function overviewFor(mesh: Mesh, memory: Memory, peer: Peer | undefined) {
  return {
    you: peer?.name,
    peers: livePeers(mesh),
    tasks: listTasks(mesh),
    locks: listLocks(mesh),
    handoffs: listHandoffs(mesh, memory),
    unread: peer ? inbox(mesh, peer) : [],
  };
}
