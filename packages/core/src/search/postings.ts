import type { View } from '../memory.js';
import { frameRange, IN_RANGE, lastFrameNo } from '../store/projects.js';
import type { SqlValue, Store } from '../store/store.js';

/** The frame numbers of one project row that are in use. */
export interface Range {
  store: Store;
  first: number;
  last: number;
}

/** A condition on the frame `f`. */
export interface Condition {
  sql: string;
  params: SqlValue[];
}

export function rangesOf(views: View[]): Range[] {
  return views.flatMap(({ store, projects }) =>
    projects.map((project) => ({ store, first: frameRange(project)[0], last: lastFrameNo(store, project) })),
  );
}

/** Terms hold only letters, digits and markers, so quotes make them text. */
export const quoted = (term: string): string => `"${term}"`;

/**
 * For each FTS5 expression, the newest `limit` frames that match it, newest first. One statement serves them all.
 * They are given as offsets from `first`, since V8 handles small integers several times faster than frame numbers.
 */
export function postingsOf(
  { store, first, last }: Range,
  expressions: string[],
  limit: number,
  condition?: Condition,
): number[][] {
  const narrowed = condition
    ? `AND EXISTS (SELECT 1 FROM frames f WHERE f.no = t.rowid AND ${condition.sql})`
    : '';
  const json = store.value<string>(
    `SELECT '[' || group_concat((SELECT '[' || ifnull(group_concat(rowid & 0xffffffff), '') || ']' FROM (
       SELECT rowid FROM frame_terms(wanted.value) t WHERE rowid ${IN_RANGE} ${narrowed}
       ORDER BY rowid DESC LIMIT CAST(? AS INTEGER)
     ))) || ']' FROM json_each(?) wanted`,
    first,
    last,
    ...(condition?.params ?? []),
    limit,
    JSON.stringify(expressions),
  );
  return JSON.parse(json ?? '[]');
}

/** As `postingsOf`, in frame numbers. */
export function holders(
  range: Range,
  expressions: string[],
  limit: number,
  condition?: Condition,
): number[][] {
  return postingsOf(range, expressions, limit, condition).map((list) =>
    list.map((offset) => range.first + offset),
  );
}
