import { DAY_MS } from '@hive-mind/shim-core/internal';
import type { Mesh } from './mesh.js';
import { peerRows, runs, updatePeer } from './peers.js';
import { HOUR_MS } from './time.js';

const PEER_IS_UNUSED = `runner IS NULL AND name NOT IN (
  SELECT owner FROM tasks WHERE project = ?1 AND owner IS NOT NULL AND status NOT IN ('done', 'abandoned'))`;

/** What goes, and after how many days. Unfinished tasks stay. */
const EXPIRIES: [table: string, condition: string, days: number][] = [
  ['edits', 'at < ?2', 1],
  ['locks', 'expires_at < ?2', 1],
  ['messages', 'sent_at < ?2', 14],
  ['tellings', 'at < ?2', 14],
  ['tasks', "updated_at < ?2 AND status IN ('done', 'abandoned')", 30],
  ['handoffs', 'coalesce(taken_at, created_at) < ?2', 30],
  ['peers', `seen_at < ?2 AND ${PEER_IS_UNUSED}`, 30],
  // A name that nobody has heard is freed early, which keeps names short.
  ['peers', `seen_at < ?2 AND NOT is_known AND ${PEER_IS_UNUSED}`, 1],
];

/** At most once an hour. */
export function tidy(mesh: Mesh): void {
  const { store, no } = mesh;
  const now = Date.now();
  if (now - Number(store.value('SELECT tidied_at FROM projects WHERE no = ?', no)) < HOUR_MS) return;
  mesh.change(() => {
    for (const { name, runner } of peerRows(mesh, 'runner IS NOT NULL AND seen_at < ?', now - HOUR_MS))
      if (runs(runner) === false) updatePeer(mesh, name, { state: 'exited', runner: null, pane: null });
    for (const [table, condition, days] of EXPIRIES)
      store.run(`DELETE FROM ${table} WHERE project = ?1 AND ${condition}`, no, now - days * DAY_MS);
    store.run('UPDATE projects SET tidied_at = ? WHERE no = ?', now, no);
  });
}
