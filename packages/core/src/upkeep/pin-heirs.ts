// A correction had its pin from the frame that it corrected, which gets it back when the correction goes.
import { writePin } from '../ingest/write-frame.js';
import { LIST, type Store } from '../store/store.js';

interface Heir {
  id: string;
  correction: string;
  /** Whether the correction is pinned here. Another machine's copy may differ. */
  pinned: boolean;
}

/** Ask before the frames are removed. */
export function heirsOfPins(store: Store, ids: string[]): Heir[] {
  // A backup may be of an earlier format, whose frames have no kind.
  if (!store.value("SELECT 1 FROM pragma_table_info('frames') WHERE name = 'kind'")) return [];
  const query = `SELECT id, parent, pinned, EXISTS (SELECT 1 FROM frames WHERE parent = f.id AND pinned) AS handedOn
    FROM frames f WHERE id IN ${LIST} AND kind = 'correction'`;
  type Row = { id: string; parent: string; pinned: number; handedOn: number };
  const corrections = store.all<Row>(query, JSON.stringify(ids));
  const parents = new Map(corrections.map(({ id, parent }) => [id, parent]));
  const heirOf = (id: string): string => {
    const parent = parents.get(id);
    return parent ? heirOf(parent) : id;
  };
  // One whose pin is with a later correction has no say in it.
  return corrections
    .filter(({ pinned, handedOn }) => pinned || !handedOn)
    .map(({ id, pinned }) => ({ id: heirOf(id), correction: id, pinned: pinned === 1 }));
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
