import type { MemoryRecord } from '@hive-mind/shim-core/internal';
import { notesOfKind } from '../context/named-notes.js';
import type { View } from '../memory.js';
import { READABLE } from '../store/readable.js';

/** The latest verdict on each key. One outlives the frame that it was given on, and covers every saying. */
export function verdictsIn(views: View[]): Map<string, MemoryRecord> {
  return new Map(
    notesOfKind(views, 'verdict', READABLE)
      .reverse()
      .map((note) => [note.labels?.fact ?? '', note]),
  );
}
