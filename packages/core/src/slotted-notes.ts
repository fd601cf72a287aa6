import { randomUUID } from 'node:crypto';
import {
  encodeNote,
  type Labels,
  type MemoryRecord,
  noteFrameId,
  type Project,
  redact,
  type SealedFrame,
} from '@hive-mind/shim-core/internal';
import { IS_SLOTTED, type Slot } from './context/slots.js';
import { save } from './ingest/save.js';
import type { Memory } from './memory.js';
import { UserError } from './store/store-error.js';
import { removeFrames } from './upkeep/remove.js';

export interface SlottedNote {
  slot: Slot;
  /** An identity's field, or a category of awareness. It opens the note's text, so a briefing shows it. */
  kind: string;
  text: string;
  project: Project;
  source: string;
  labels?: Labels;
}

/** A note's text without its kind. */
export const slottedText = ({ content }: Pick<MemoryRecord, 'content'>): string =>
  content.slice(content.indexOf(':') + 1).trim();

export function saveSlotted(memory: Memory, { slot, kind, text, labels, ...note }: SlottedNote): SealedFrame {
  if (!redact(text).trim()) throw new UserError('There is no text to save.');
  const encoded = encodeNote({
    ...note,
    text: `${kind}: ${redact(text)}`,
    importance: 'normal',
    labels: { ...labels, slot, kind },
  });
  // A task that was cleared may come up again, and the tombstone of the first must not keep it out.
  const frame = { ...encoded, id: noteFrameId(randomUUID(), encoded.content) };
  const { saved, reason } = save(memory, frame);
  if (!saved) throw new UserError(reason);
  return frame;
}

export function removeSlotted(memory: Memory, notes: { id: string }[]): void {
  for (const { id } of notes) {
    const store = memory.find(id)?.store;
    if (store) removeFrames(store, [id], 'cleared');
  }
}

/** Removes the awareness whose time is up, so that recall does not find it. Gives the count. */
export function removeLapsed(memory: Memory): number {
  const query = `SELECT id FROM frames f WHERE ${IS_SLOTTED} AND labels ->> 'expires_at' <= ? LIMIT 20`;
  return memory.existing().reduce((sum, store) => {
    const ids = store.all<{ id: string }>(query, new Date().toISOString()).map(({ id }) => id);
    return ids.length > 0 ? sum + removeFrames(store, ids, 'cleared') : sum;
  }, 0);
}
