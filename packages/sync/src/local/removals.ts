// A tombstone from another machine is written at once, and carried out when the pull ends: erasing many frames
// together costs little more than erasing a few, and a run that is killed half way through must be finished.
import {
  addTombstone,
  forget,
  isoTime,
  LIST,
  liftTombstone,
  type Memory,
  reconcileNotes,
  recordOccurrence,
  removeMany,
  repeatSave,
  scrubFeatures,
  type TombstoneReason,
} from '@hive-mind/core';
import { frameOfRecord, sealFrame } from '@hive-mind/shim-core/internal';
import { localCopies } from './copies.js';

/** Each lot is held in memory, and a large one has the whole index rebuilt. */
const REMOVED_AT_ONCE = 50_000;

interface ArrivingTombstone {
  id: string;
  reason: TombstoneReason;
  at: number;
  /** The texts that history knows the frame by. */
  fingerprints: string[];
}

export function admitTombstone(memory: Memory, { id, reason, at, fingerprints }: ArrivingTombstone): void {
  const global = memory.writable(memory.globalPath);
  liftTombstone(global, id);
  addTombstone(global, id, reason, at);
  for (const fingerprint of fingerprints) recordOccurrence(global, fingerprint, id, id);
  global.run('INSERT OR IGNORE INTO sync_removals VALUES (?)', id);
}

/** Removes the frames whose tombstones have arrived. Gives the files that may still hold their text. */
export function carryOutRemovals(memory: Memory): string[] {
  const global = memory.writable(memory.globalPath);
  const unscrubbed: string[] = [];
  for (;;) {
    const ids = global
      .all<{ id: string }>(`SELECT id FROM sync_removals LIMIT ${REMOVED_AT_ONCE}`)
      .map(({ id }) => id);
    if (ids.length === 0) return [...new Set(unscrubbed)];
    unscrubbed.push(...remove(memory, ids));
    global.run(`DELETE FROM sync_removals WHERE id IN ${LIST}`, JSON.stringify(ids));
  }
}

function remove(memory: Memory, ids: string[]): string[] {
  const copies = [...localCopies(memory.existing(), ids)];
  // One that has lost its tombstone meanwhile has come back.
  const reasons = new Set(copies.flatMap(([, { tombstone }]) => tombstone?.reason ?? []));
  return [...reasons].flatMap((reason) => {
    const doomed = copies.filter(([, { tombstone }]) => tombstone?.reason === reason);
    const frames = doomed.flatMap(([, { frame }]) => frame ?? []);
    if (reason === 'forgotten') {
      const records = frames.map(({ record }) => record);
      const savedSince = doomed.flatMap(([, { frame, tombstone }]) =>
        frame?.record.origin === 'save' && frame.version > (tombstone?.at ?? 0) ? frame : [],
      );
      // The user saved these after the other machine forgot them, and before the two had synced.
      for (const { record, version } of savedSince) {
        const saved = frameOfRecord({ ...record, created_at: isoTime(version) });
        repeatSave(memory, sealFrame(saved, record));
      }
      return [...forget(memory, records, { ids: doomed.map(([id]) => id) }), ...forgetMergedTwins(memory)];
    }
    for (const store of new Set(frames.map((frame) => frame.store))) {
      const held = frames.filter((frame) => frame.store === store).map(({ record }) => record.id);
      removeMany(memory, store, held, reason);
    }
    return scrubFeatures(memory);
  });
}

/** A merged project may hold the forgotten note under another of its keys. */
function forgetMergedTwins(memory: Memory): string[] {
  const keys = new Set(Object.values(memory.settings.merged_projects));
  return [...keys].flatMap((key) => reconcileNotes(memory, { key }).unscrubbed);
}
