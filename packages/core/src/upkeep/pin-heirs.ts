// A correction had its pin from the frame that it corrected, which gets it back when the correction goes.
import type { Kind } from '@hive-mind/shim-core/internal';
import { writePin } from '../ingest/write-frame.js';
import { LIST, type Store } from '../store/store.js';

interface Heir {
  id: string;
  correction: string;
  /** False if the user has unpinned the correction, which another machine may not have heard. */
  pinned: boolean;
}

/** Ask before the frames are removed. */
export function heirsOfPins(store: Store, ids: string[]): Heir[] {
  const heirOf = (id: string): string => {
    // A backup may be of an earlier format, whose frames have no kind.
    const frame = store.get<{ kind?: Kind; parent: string }>('SELECT * FROM frames WHERE id = ?', id);
    return frame?.kind === 'correction' && ids.includes(id) ? heirOf(frame.parent) : id;
  };
  // One that only handed its pin on to a later correction was not unpinned by the user.
  const query = `SELECT id, pinned FROM frames f WHERE id IN ${LIST}
    AND (pinned OR (pinned_at AND NOT EXISTS (SELECT 1 FROM frames WHERE parent = f.id AND pinned)))`;
  return store
    .all<{ id: string; pinned: number }>(query, JSON.stringify(ids))
    .map(({ id, pinned }) => ({ id: heirOf(id), correction: id, pinned: pinned === 1 }))
    .filter(({ id, correction }) => id !== correction);
}

/** `forgottenAt` is given for a forget that was made earlier or elsewhere. What was done with the pin since then holds. */
export function givePinBack(store: Store, { id, correction, pinned }: Heir, forgottenAt?: number): void {
  const own = store.get<{ pinned: number; at: number }>(
    'SELECT pinned, pinned_at AS at FROM frames WHERE id = ?',
    id,
  );
  if (!own) return;
  if (forgottenAt === undefined) {
    // Dated just after the tombstone, this outranks what another machine concludes from the tombstone alone.
    const at = store.value<number>('SELECT at + 1 FROM tombstones WHERE id = ?', correction);
    writePin(store, id, pinned || own.pinned === 1, at);
  } else if (pinned && own.at < forgottenAt) writePin(store, id, true, forgottenAt);
}
