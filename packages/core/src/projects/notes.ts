// A note's id comes from its project's key and its text, so after a merge one text has an id for each key.
import {
  encodeNote,
  keysOf,
  type MemoryRecord,
  mergedKey,
  type Note,
  noteFrameId,
  type Project,
  type SealedFrame,
} from '@hive-mind/shim-core/internal';
import { type Saved, save } from '../ingest/save.js';
import type { Memory } from '../memory.js';
import { storedRecords } from '../store/frames.js';
import { LIST } from '../store/store.js';
import { tombstoneOf } from '../store/tombstones.js';

/** The project's notes, oldest first in each store. */
export function notesOf(memory: Memory, project: Project): MemoryRecord[] {
  const clauses = `WHERE s.project IN ${LIST} AND s.id = '' AND f.kind NOT IN ('prompt', 'reply') ORDER BY f.created_at`;
  return memory
    .viewsOf(project, { personal: false })
    .flatMap(({ store, projects }) => storedRecords(store, clauses, JSON.stringify(projects)));
}

/** Gives the note the id that its text has, or had before it was forgotten, under any key of its project. */
export function encodeProjectNote(memory: Memory, note: Note): SealedFrame {
  const project = { ...note.project, key: mergedKey(memory.settings, note.project.key) };
  const frame = encodeNote({ ...note, project });
  const ids = keysOf(memory.settings, project.key).map((key) => noteFrameId(key, frame.content));
  if (ids.length === 1) return frame;
  const known =
    notesOf(memory, project).find(({ content }) => content === frame.content)?.id ??
    ids.find((id) => memory.existing().some((store) => tombstoneOf(store, id)));
  return { ...frame, id: known ?? frame.id };
}

export const saveNote = (memory: Memory, note: Note): Saved => save(memory, encodeProjectNote(memory, note));
