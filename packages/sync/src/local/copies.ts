import {
  FROM_FRAMES,
  LIST,
  occurrencesOf,
  type Store,
  storedRecords,
  type TombstoneReason,
} from '@hive-mind/core';
import { type MemoryRecord, textFingerprint } from '@hive-mind/shim-core/internal';
import { WHEREABOUTS, type Whereabouts } from './whereabouts.js';

export interface FrameCopy {
  store: Store;
  record: MemoryRecord;
  whereabouts: Whereabouts;
  /** When what it says last changed. */
  version: number;
  pinned: boolean;
  pinnedAt: number;
}

/** What this machine has under one id. It has both while a removal is under way. */
export interface LocalCopy {
  frame?: FrameCopy;
  tombstone?: { reason: TombstoneReason; at: number };
}

function framesIn(store: Store, list: string): FrameCopy[] {
  // Stamps first. If a hook writes between the two reads, new text under an old stamp is offered again later.
  const stamps = store.all<Whereabouts & { id: string; version: number; pinned: number; pinnedAt: number }>(
    `SELECT f.id, max(created_at, revised_at) AS version, pinned, pinned_at AS pinnedAt, ${WHEREABOUTS}
     ${FROM_FRAMES} WHERE f.id IN ${LIST}`,
    list,
  );
  const records = new Map(
    storedRecords(store, `WHERE f.id IN ${LIST}`, list).map((record) => [record.id, record]),
  );
  return stamps.flatMap(({ id, version, pinned, pinnedAt, ...whereabouts }) => {
    const record = records.get(id);
    return record ? { store, record, whereabouts, version, pinned: pinned === 1, pinnedAt } : [];
  });
}

export function localCopies(stores: Store[], ids: string[]): Map<string, LocalCopy> {
  const list = JSON.stringify(ids);
  const copies = new Map<string, LocalCopy>();
  for (const frame of stores.flatMap((store) => framesIn(store, list)))
    copies.set(frame.record.id, { frame });
  const tombstones = stores.flatMap((store) =>
    store.all<{ id: string; reason: TombstoneReason; at: number }>(
      `SELECT id, reason, at FROM tombstones WHERE id IN ${LIST}`,
      list,
    ),
  );
  for (const { id, ...tombstone } of tombstones) {
    const copy = copies.get(id);
    // Beside a frame, a note that it was withheld only keeps a later reply from replacing it.
    if (copy?.tombstone?.reason === 'forgotten' || (copy && tombstone.reason === 'withheld')) continue;
    copies.set(id, { ...copy, tombstone });
  }
  return copies;
}

/** Which saying of its text in its session a frame is, if history knows it only by that. */
export function occurrenceOf({ store, record }: FrameCopy): number | undefined {
  if (!record.match_by_text) return undefined;
  const fingerprint = textFingerprint({ ...record, source: record.host, scope: record.session_id });
  return occurrencesOf(store, fingerprint).indexOf(record.id) + 1 || undefined;
}
