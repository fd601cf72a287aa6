import { type MemoryRecord, PERSONAL, USER } from '@hive-mind/shim-core/internal';
import { MAX_PINS } from '../context/briefing.js';
import { pinnedRecords } from '../context/pinned.js';
import { writePin } from '../ingest/write-frame.js';
import type { Memory } from '../memory.js';
import { UserError } from '../store/store-error.js';

/** A personal pin is in the briefing of every project, so each must have room. */
function requireRoom(memory: Memory, record: MemoryRecord): void {
  const others = record.project === PERSONAL ? memory.as(USER, () => pinnedRecords(memory.allViews())) : [];
  const projects = new Map(
    [record, ...others].map(({ project: key, project_root: root }) => [key, { key, root }]),
  );
  const full = [...projects.values()].find(
    (project) => memory.as(USER, () => pinnedRecords(memory.viewsOf(project))).length >= MAX_PINS,
  );
  if (!full) return;
  const where = full.key === record.project || memory.reader.kind !== 'user' ? '' : ` in ${full.key}`;
  throw new UserError(
    `Every pin is in every briefing, and a briefing holds ${MAX_PINS}. Unpin one${where} first.`,
  );
}

export function setPinned(memory: Memory, id: string, pinned: boolean): void {
  const { store, record } = memory.require(id);
  if (pinned && !record.pinned) requireRoom(memory, record);
  writePin(store, id, pinned);
}
