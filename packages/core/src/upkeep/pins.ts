import { BRIEFING_SIZE } from '../context/briefing.js';
import { pinnedRecords } from '../context/standing.js';
import { writePin } from '../ingest/write-frame.js';
import type { Memory } from '../memory.js';
import { UserError } from '../store/store-error.js';

export function setPinned(memory: Memory, id: string, pinned: boolean): void {
  const { store, record } = memory.require(id);
  const pins = pinnedRecords(memory.viewsOf({ key: record.project, root: record.project_root }));
  if (pinned && !record.pinned && pins.length >= BRIEFING_SIZE) {
    throw new UserError(
      `Every pin is in every briefing, and a briefing holds ${BRIEFING_SIZE}. Unpin one first.`,
    );
  }
  writePin(store, id, pinned);
}
