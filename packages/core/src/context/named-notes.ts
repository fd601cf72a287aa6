// A note of identity, awareness or a workspace opens with a name, as in "role: engineer" or "task: port the tests".
import type { Kind, MemoryRecord } from '@hive-mind/shim-core/internal';
import type { View } from '../memory.js';
import { byTime, RARE_KIND, recordsNumbered } from '../store/frames.js';
import { RECALLABLE } from '../store/readable.js';
import { LIST } from '../store/store.js';

export function nameAndText({ content }: Pick<MemoryRecord, 'content'>): [name: string, text: string] {
  const colon = content.indexOf(':');
  return [content.slice(0, colon), content.slice(colon + 1).trim()];
}

/** Those that have not been corrected, newest first. */
export function notesOfKind(views: View[], kind: Kind, condition = RECALLABLE): MemoryRecord[] {
  const query = `SELECT no FROM frames f WHERE ${RARE_KIND} = ? AND no >> 32 IN ${LIST} AND ${condition}
    AND NOT EXISTS (SELECT 1 FROM frames WHERE parent = f.id AND kind = 'correction')`;
  return views
    .flatMap(({ store, projects }) =>
      recordsNumbered(store, store.numbers(query, kind, JSON.stringify(projects))),
    )
    .sort((a, b) => byTime(b, a));
}

/** An import can bring a second note for a field. The newer one holds. */
export function identityNotes(views: View[]): MemoryRecord[] {
  const fieldOf = (note: MemoryRecord) => nameAndText(note)[0];
  return notesOfKind(views, 'identity').filter(
    (note, _, all) => note === all.find((other) => fieldOf(other) === fieldOf(note)),
  );
}

export const priorityOf = ({ labels }: Pick<MemoryRecord, 'labels'>): number => Number(labels?.priority) || 0;

/** Most pressing first. */
export const awarenessNotes = (views: View[]): MemoryRecord[] =>
  notesOfKind(views, 'awareness').sort((a, b) => priorityOf(b) - priorityOf(a));
