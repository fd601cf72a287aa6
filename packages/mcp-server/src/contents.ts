// What the tools and resources read, beyond a search.

import {
  byTime,
  frameRange,
  IN_RANGE,
  LIST,
  RARE_KIND,
  READABLE,
  RECALLABLE,
  selectRecords,
  storedRecords,
  type View,
} from '@hive-mind/core';
import type { MemoryRecord } from '@hive-mind/shim-core/internal';

type Tally = Record<string, number>;
type Group = { importance: string; type: string; frames: number };

const eachRange = (views: View[]) =>
  views.flatMap(({ store, projects }) => projects.map((no) => ({ store, range: frameRange(no) })));

export function countFrames(views: View[]) {
  const query = `SELECT importance, count(*) AS frames,
      CASE WHEN kind = 'correction' THEN 'B' WHEN kind = 'skill' THEN 'skill'
        WHEN parent IS NULL THEN 'I' ELSE 'P' END AS type
    FROM frames f WHERE no ${IN_RANGE} AND ${READABLE} GROUP BY importance, type`;
  const counts = { total: 0, by_type: {} as Tally, by_importance: {} as Tally };
  for (const { store, range } of eachRange(views)) {
    for (const { importance, type, frames } of store.all<Group>(query, ...range)) {
      counts.total += frames;
      counts.by_type[type] = (counts.by_type[type] ?? 0) + frames;
      counts.by_importance[importance] = (counts.by_importance[importance] ?? 0) + frames;
    }
  }
  return counts;
}

/** The frame with that id, and up to `reach` frames of its session on each side, in order. */
export function frameInSession(views: View[], id: string, reach: number) {
  const clauses = `WHERE f.id = ? AND s.project IN ${LIST}`;
  for (const { store, projects } of views) {
    const [record] = selectRecords(store, clauses, id, JSON.stringify(projects));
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
export function latestFrames(views: View[], limit: number): MemoryRecord[] {
  const clauses = `WHERE f.session IN (SELECT no FROM sessions WHERE project IN ${LIST} ORDER BY last_at DESC LIMIT ?2)
    AND ${RECALLABLE} ORDER BY f.created_at DESC, f.no DESC LIMIT ?2`;
  return views
    .flatMap(({ store, projects }) => selectRecords(store, clauses, JSON.stringify(projects), limit))
    .sort((a, b) => byTime(b, a))
    .slice(0, limit);
}

/** The newest version of each captured skill, newest first. */
export function capturedSkills(views: View[]): MemoryRecord[] {
  const clauses = `WHERE s.project IN ${LIST} AND ${RARE_KIND} = 'skill'`;
  const versions = views.flatMap(({ store, projects }) =>
    selectRecords(store, clauses, JSON.stringify(projects)),
  );
  const newest = new Map(versions.sort(byTime).map((record) => [record.skill_id, record]));
  return [...newest.values()].sort((a, b) => byTime(b, a));
}

/** For a wipe, which takes even what its caller may not read. With `importedOnly`, those that came from history, a document or an export. */
export function framesOn(views: View[], { importedOnly = false } = {}): MemoryRecord[] {
  const clauses = `WHERE f.no ${IN_RANGE} ${importedOnly ? "AND f.origin IN ('harvest', 'import')" : ''}`;
  return eachRange(views).flatMap(({ store, range }) => storedRecords(store, clauses, ...range));
}
