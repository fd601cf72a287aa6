// What the user saves holds, whatever was forgotten or corrected before.

import {
  type Importance,
  type MemoryRecord,
  noteFrameId,
  SAVED_BY_USER,
  type SealedFrame,
} from '@hive-mind/shim-core/internal';
import { deniesRule } from '../facts/derive.js';
import type { Memory } from '../memory.js';
import { encodeProjectNote } from '../projects/notes.js';
import { byTime, storedRecords } from '../store/frames.js';
import { LIST } from '../store/store.js';
import { StoreError, UserError } from '../store/store-error.js';
import { tombstoneOf } from '../store/tombstones.js';
import { setPinned } from '../upkeep/pins.js';
import { drain } from './drain.js';
import { type Saved, save } from './save.js';

/** A tombstone keeps retries and imports out for good, so the same words take a new id. Every machine finds the same one. */
function unforgotten(memory: Memory, frame: SealedFrame): SealedFrame {
  const isForgotten = memory.existing().some((store) => tombstoneOf(store, frame.id));
  return isForgotten ? unforgotten(memory, { ...frame, id: noteFrameId(frame.id, frame.content) }) : frame;
}

/** The latest correction of any of these frames, or of that correction in turn. */
function lastCorrection(memory: Memory, ids: string[]): MemoryRecord | undefined {
  const clauses = `WHERE f.kind = 'correction' AND f.parent IN ${LIST}`;
  return memory
    .existing()
    .flatMap((store) => storedRecords(store, clauses, JSON.stringify(ids)))
    .map((each) => lastCorrection(memory, [each.id]) ?? each)
    .sort(byTime)
    .at(-1);
}

/** What stands in the place of a note's words, whichever frame said them, and even if that one is forgotten. */
function standIn(memory: Memory, { id, content, metadata }: SealedFrame): MemoryRecord | undefined {
  const clauses = `WHERE f.id IN (SELECT parent FROM frames WHERE kind = 'correction') AND f.content = ? AND p.key = ?`;
  const corrected = memory
    .existing()
    .flatMap((store) => storedRecords(store, clauses, content, metadata.project));
  const last = lastCorrection(memory, [id, ...corrected.map((each) => each.id)]);
  // Sync repeats a save under the time that it was made, and the user may have corrected it since.
  return last && (last.machine || last.created_at <= metadata.timestamp_iso) ? last : undefined;
}

export function saveAsUser(memory: Memory, encoded: SealedFrame): Saved {
  let frame = encoded;
  try {
    drain(memory);
    frame = unforgotten(memory, encoded);
    const { content, source, parent, importance } = frame;
    const last = parent
      ? memory.find(frame.id) && lastCorrection(memory, [parent])
      : standIn(memory, encoded);
    if (last && last.content !== content) return correct(memory, last.id, content, source, importance);
    if (last && importance !== 'critical') return { id: last.id, saved: true };
    if (last) frame = { ...frame, id: last.id, kind: last.kind, parent: last.parent };
  } catch (error) {
    // It can still wait in the spool.
    if (!(error instanceof StoreError)) throw error;
  }
  return save(memory, frame);
}

/** For a save that was made before this machine heard of a forget. It is dropped if its words were forgotten again since. */
export function repeatSave(memory: Memory, frame: SealedFrame): void {
  const global = memory.writable(memory.globalPath);
  const savedAt = Date.parse(frame.metadata.timestamp_iso);
  const query = "SELECT 1 FROM tombstones WHERE id = ? AND reason = 'forgotten' AND at >= ?";
  for (let { id } = frame; tombstoneOf(global, id); id = noteFrameId(id, frame.content))
    if (global.get(query, id, savedAt)) return;
  saveAsUser(memory, frame);
}

/** Records the user's correction, which stands in the place of frame `id` from now on, with its importance and its pin. */
export function correct(memory: Memory, id: string, text: string, source: string, asked?: Importance): Saved {
  const { record } = memory.require(id);
  const project = { key: record.project, root: record.project_root };
  const current = lastCorrection(memory, [id]) ?? record;
  const wasRule = current.importance === 'critical' && current.author !== 'agent';
  const importance = (wasRule || asked === 'critical') && !deniesRule(text) ? 'critical' : 'important';
  const note = encodeProjectNote(memory, {
    kind: 'correction',
    ...SAVED_BY_USER,
    text,
    source,
    project,
    cwd: record.cwd,
    importance,
  });
  if (note.content === current.content) throw new UserError(`That is what ${current.id} says already.`);
  // The same words may be a note too, or correct another frame.
  const saved = saveAsUser(memory, {
    ...note,
    id: noteFrameId(`corrects ${current.id}`, note.content),
    parent: current.id,
  });
  const pinned = [record, current].filter((each) => each.pinned);
  if (pinned.length > 0 && memory.find(saved.id)) {
    for (const each of pinned) setPinned(memory, each.id, false);
    setPinned(memory, saved.id, true);
  }
  return saved;
}
