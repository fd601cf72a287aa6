import { MAX_PINS } from '../context/briefing.js';
import { pinnedRecords } from '../context/pinned.js';
import { writePin } from '../ingest/write-frame.js';
import type { Memory } from '../memory.js';
import { UserError } from '../store/store-error.js';

export function setPinned(memory: Memory, id: string, pinned: boolean): void {
  const { store, record } = memory.require(id);
  const pins = pinnedRecords(memory.viewsOf({ key: record.project, root: record.project_root }));
  if (pinned && !record.pinned && pins.length >= MAX_PINS) {
    throw new UserError(`Every pin is in every briefing, and a briefing holds ${MAX_PINS}. Unpin one first.`);
  }
  writePin(store, id, pinned);
}
