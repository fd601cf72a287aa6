// Which files each peer's turns have edited. It needs no cooperation: the end of a turn reports them.
import { type Mesh, SHOWN } from './mesh.js';
import { livePeers } from './peers.js';
import { placeOf } from './resources.js';
import { MINUTE_MS } from './time.js';

const RECENT_MS = 30 * MINUTE_MS;

export interface Edit {
  peer: string;
  checkout: string;
  file: string;
  at: number;
}

/** `files` are absolute, or relative to the worktree. */
export function recordEdits(mesh: Mesh, peer: string, files: string[]): void {
  const { project, store, no } = mesh;
  for (const file of files) {
    const { checkout, path } = placeOf(file, project.checkout ?? '', project);
    if (checkout)
      store.run(
        'INSERT OR REPLACE INTO edits VALUES (?, ?, ?, ?, ?, ?)',
        no,
        checkout,
        path,
        peer,
        Date.now(),
        mesh.folder,
      );
  }
  if (files.length > 0 && livePeers(mesh).some(({ name }) => name !== peer)) mesh.announce();
}

/** The latest first. */
export function recentEdits(mesh: Mesh): Edit[] {
  return mesh.store.all(
    `SELECT peer, checkout, file, at FROM edits WHERE project = ? AND at > ? AND ${SHOWN} ORDER BY at DESC, file`,
    mesh.no,
    Date.now() - RECENT_MS,
  );
}
