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
  /** How many of a term's newest frames it is tried on. Without that, a condition that few meet is tried on all. */
  reach?: number;
  /** It asks only about `f.no`, so no frame's row need be read. */
  isOfNumber?: boolean;
}

export function rangesOf(views: View[]): Range[] {
  return views.flatMap(({ store, projects }) =>
    projects.map((project) => ({ store, first: frameRange(project)[0], last: lastFrameNo(store, project) })),
  );
}

/** Terms hold only letters, digits and markers, so quotes make them text. */
export const quoted = (term: string): string => `"${term}"`;

const HOLDERS = `SELECT rowid AS no FROM frame_terms(wanted.value) WHERE rowid ${IN_RANGE} ORDER BY rowid DESC`;

/** SQLite keeps the order of a subquery that has a limit. */
function newestFirst(condition?: Condition): string {
  if (!condition) return HOLDERS;
  const { sql, reach = -1, isOfNumber } = condition;
  const tried = `SELECT no FROM (${HOLDERS} LIMIT ${reach})`;
  return isOfNumber
    ? `${tried} f WHERE ${sql}`
    : `${tried} t WHERE EXISTS (SELECT 1 FROM frames f WHERE f.no = t.no AND ${sql})`;
}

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
  const json = store.value<string>(
    `SELECT '[' || group_concat((SELECT '[' || ifnull(group_concat(no & 0xffffffff), '') || ']' FROM (
       ${newestFirst(condition)} LIMIT CAST(? AS INTEGER)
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
