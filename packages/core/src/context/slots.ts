// Identity, awareness and named workspaces are notes with a `slot` label. So they are redacted, exported, moved and
// forgotten as every frame is. This is the little that a briefing needs to read them.
import type { MemoryRecord } from '@hive-mind/shim-core/internal';
import type { Shelf } from '../memory.js';
import { byTime, recordsNumbered } from '../store/frames.js';
import { LIST } from '../store/store.js';

export type Slot = 'identity' | 'awareness' | 'workspace';

/** As the index `frames_slotted` says it. */
export const IS_SLOTTED = "f.labels ->> 'slot' IS NOT NULL";

export const hasLapsed = ({ labels }: MemoryRecord): boolean =>
  labels?.slot === 'awareness' && Date.parse(labels.expires_at ?? '') <= Date.now();

/** Those that have neither lapsed nor been corrected, newest first. */
export function slottedNotes(shelves: Shelf[]): MemoryRecord[] {
  const query = `SELECT no FROM frames f WHERE ${IS_SLOTTED} AND no >> 32 IN ${LIST}
    AND NOT EXISTS (SELECT 1 FROM frames WHERE parent = f.id)`;
  return shelves
    .flatMap(({ store, projects }) => recordsNumbered(store, store.numbers(query, JSON.stringify(projects))))
    .filter((note) => !hasLapsed(note))
    .sort((a, b) => byTime(b, a));
}

export const inSlot = (notes: MemoryRecord[], slot: Slot): MemoryRecord[] =>
  notes.filter(({ labels }) => labels?.slot === slot);

/** An import can bring a second note for a field. The newer one holds. */
export function identityNotes(notes: MemoryRecord[]): MemoryRecord[] {
  return inSlot(notes, 'identity').filter(
    (note, _, all) => note === all.find(({ labels }) => labels?.kind === note.labels?.kind),
  );
}

export const priorityOf = ({ labels }: Pick<MemoryRecord, 'labels'>): number => Number(labels?.priority) || 0;

/** Most pressing first. */
export const awarenessNotes = (notes: MemoryRecord[]): MemoryRecord[] =>
  inSlot(notes, 'awareness').sort((a, b) => priorityOf(b) - priorityOf(a));
