import {
  IMPORTANCE_LEVELS,
  keysOf,
  type MemoryRecord,
  noteFrameId,
  type Project,
} from '@hive-mind/shim-core/internal';
import { writePin } from '../ingest/write-frame.js';
import type { Memory } from '../memory.js';
import { LIST } from '../store/store.js';
import { forget } from '../upkeep/forget.js';
import { removeFrames } from '../upkeep/remove.js';
import { notesOf } from './notes.js';

export interface Reconciled {
  /** Notes that both projects held, now held once. */
  duplicates: number;
  /** Notes that one held, and the other had forgotten since. */
  forgotten: number;
  unscrubbed: string[];
}

/** The user's last word stands: a text that was saved again after it was forgotten is wanted. */
function wasForgottenSince(memory: Memory, keys: string[], { content, created_at }: MemoryRecord): boolean {
  const ids = JSON.stringify(keys.map((key) => noteFrameId(key, content)));
  const query = `SELECT 1 FROM tombstones WHERE id IN ${LIST} AND reason = 'forgotten' AND at >= ?`;
  return memory.existing().some((store) => store.value(query, ids, Date.parse(created_at)));
}

/** The kept note takes its twin's pin, and its place in the records of what was injected. */
function absorb(memory: Memory, kept: MemoryRecord, twin: MemoryRecord): void {
  const { store } = memory.require(twin.id);
  if (twin.pinned) writePin(memory.require(kept.id).store, kept.id, true);
  const [old, current] = [JSON.stringify(twin.id), JSON.stringify(kept.id)];
  store.run('UPDATE injections SET items = replace(items, ?, ?) WHERE instr(items, ?)', old, current, old);
  removeFrames(memory, store, [twin.id], 'duplicate');
}

/** Leaves a merged project one note for each text, the most important, and none that it has forgotten. */
export function reconcileNotes(memory: Memory, project: Project): Reconciled {
  const keys = keysOf(memory.settings, project.key);
  const stale = notesOf(memory, project).filter((note) => wasForgottenSince(memory, keys, note));
  const unscrubbed = stale.length > 0 ? forget(memory, stale) : [];

  const rank = ({ importance }: MemoryRecord) => IMPORTANCE_LEVELS.indexOf(importance);
  const byText = new Map<string, MemoryRecord>();
  let duplicates = 0;
  for (const note of notesOf(memory, project).sort((a, b) => rank(b) - rank(a))) {
    const kept = byText.get(note.content) ?? note;
    byText.set(note.content, kept);
    if (kept.id === note.id) continue;
    absorb(memory, kept, note);
    duplicates++;
  }
  return { duplicates, forgotten: stale.length, unscrubbed };
}
