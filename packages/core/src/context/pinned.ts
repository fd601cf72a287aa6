import type { MemoryRecord } from '@hive-mind/shim-core/internal';
import type { View } from '../memory.js';
import { byTime, recordsNumbered } from '../store/frames.js';
import { RECALLABLE } from '../store/readable.js';
import { LIST } from '../store/store.js';

export function pinnedRecords(views: View[]): MemoryRecord[] {
  const query = `SELECT no FROM frames f INDEXED BY frames_pinned WHERE pinned AND no >> 32 IN ${LIST} AND ${RECALLABLE}`;
  return views
    .flatMap(({ store, projects }) => recordsNumbered(store, store.numbers(query, JSON.stringify(projects))))
    .sort((a, b) => byTime(b, a));
}
