// What some shelves hold, for readers who may see no more than those.
import type { MemoryRecord } from '@hive-mind/shim-core/internal';
import type { Shelf } from '../memory.js';
import { byTime, selectRecords } from '../store/frames.js';
import { frameRange, IN_RANGE } from '../store/projects.js';
import { LIST } from '../store/store.js';

export interface FrameCounts {
  total: number;
  by_type: Record<string, number>;
  by_importance: Record<string, number>;
}

const eachRange = (shelves: Shelf[]) =>
  shelves.flatMap(({ store, projects }) => projects.map((no) => ({ store, range: frameRange(no) })));

export function countFrames(shelves: Shelf[]): FrameCounts {
  const query = `SELECT importance, count(*) AS frames,
      CASE WHEN labels ->> 'corrects' = parent THEN 'B' WHEN labels ->> 'skill_id' IS NOT NULL THEN 'skill'
        WHEN parent IS NULL THEN 'I' ELSE 'P' END AS type
    FROM frames WHERE no ${IN_RANGE} GROUP BY importance, type`;
  const counts: FrameCounts = { total: 0, by_type: {}, by_importance: {} };
  for (const { store, range } of eachRange(shelves)) {
    for (const { importance, type, frames } of store.all<{
      importance: string;
      type: string;
      frames: number;
    }>(query, ...range)) {
      counts.total += frames;
      counts.by_type[type] = (counts.by_type[type] ?? 0) + frames;
      counts.by_importance[importance] = (counts.by_importance[importance] ?? 0) + frames;
    }
  }
  return counts;
}

/** The frame with that id, and up to `reach` frames of its session on each side, in order. */
export function frameInSession(
  shelves: Shelf[],
  id: string,
  reach: number,
): { record: MemoryRecord; before: MemoryRecord[]; after: MemoryRecord[] } | undefined {
  for (const { store, projects } of shelves) {
    const [record] = selectRecords(
      store,
      `WHERE f.id = ? AND s.project IN ${LIST}`,
      id,
      JSON.stringify(projects),
    );
    if (!record) continue;
    // Notes share the session that has no id, but have nothing to do with each other.
    const side = (comparison: '<' | '>', order: 'ASC' | 'DESC') =>
      selectRecords(
        store,
        `JOIN frames own ON own.id = ? AND own.session = f.session
         WHERE s.id <> '' AND (f.created_at, f.no) ${comparison} (own.created_at, own.no)
         ORDER BY f.created_at ${order}, f.no ${order} LIMIT ?`,
        id,
        reach,
      );
    return { record, before: side('<', 'DESC').reverse(), after: side('>', 'ASC') };
  }
  return undefined;
}

/** Newest first. */
export function latestFrames(shelves: Shelf[], limit: number): MemoryRecord[] {
  const clauses = `WHERE f.session IN (SELECT no FROM sessions WHERE project IN ${LIST} ORDER BY last_at DESC LIMIT ?2)
    ORDER BY f.created_at DESC, f.no DESC LIMIT ?2`;
  return shelves
    .flatMap(({ store, projects }) => selectRecords(store, clauses, JSON.stringify(projects), limit))
    .sort((a, b) => byTime(b, a))
    .slice(0, limit);
}

/** The newest version of each captured skill, newest first. */
export function capturedSkills(shelves: Shelf[]): MemoryRecord[] {
  const clauses = `WHERE s.project IN ${LIST} AND f.labels ->> 'skill_id' IS NOT NULL`;
  const versions = shelves.flatMap(({ store, projects }) =>
    selectRecords(store, clauses, JSON.stringify(projects)),
  );
  const newest = new Map(versions.sort(byTime).map((record) => [record.skill_id, record]));
  return [...newest.values()].sort((a, b) => byTime(b, a));
}

/** With `importedOnly`, those that came from history, a document or an export. */
export function framesOn(shelves: Shelf[], { importedOnly = false } = {}): MemoryRecord[] {
  const clauses = `WHERE f.no ${IN_RANGE} ${importedOnly ? 'AND NOT f.live' : ''}`;
  return eachRange(shelves).flatMap(({ store, range }) => selectRecords(store, clauses, ...range));
}
