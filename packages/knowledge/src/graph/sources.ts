// The frames behind the graph. A large project has too many to read, so each is only a number until it is wanted.

import {
  LIST,
  READABLE,
  recordsNumbered,
  type SqlValue,
  type Store,
  standInsOf,
  type View,
} from '@hive-mind/core';
import type { MemoryRecord } from '@hive-mind/shim-core/internal';
import { GRAPHED_IN } from './cognify.js';
import {
  type Findings,
  type GraphedText,
  graphText,
  PACKED_LINKS,
  PACKED_MENTIONS,
  unpackLinks,
  unpackMentions,
} from './findings.js';

export interface FrameRef {
  store: Store;
  no: number;
  source?: Source;
}

/** A frame that adds to the graph. */
export interface Source extends Findings {
  ref: FrameRef;
  id: string;
  /** The id of the prompt that began its turn. */
  turn: string;
  at: number;
  /** It is the note of an entity or relation that an agent saved. */
  isSaved: boolean;
}

/** `fields` are JSON. As one value, rows cross from SQLite many times faster. */
function jsonRows<Row>(store: Store, fields: string[], clauses: string, list: SqlValue[]): Row[] {
  const row = `'[' || ${fields.join(" || ',' || ")} || ']'`;
  return JSON.parse(`[${store.value(`SELECT group_concat(${row}) ${clauses}`, JSON.stringify(list)) ?? ''}]`);
}

/** One half of the findings of every frame that has any, still packed. */
export function* scan(
  views: View[],
  half: typeof PACKED_MENTIONS | typeof PACKED_LINKS,
): Generator<[FrameRef, number[]]> {
  for (const { store, projects } of views) {
    const clauses = `${GRAPHED_IN} JOIN frames f ON f.no = g.frame WHERE g.findings IS NOT NULL
      AND f.labels ->> 'undone' IS NULL AND ${READABLE}`;
    for (const [no, packed] of jsonRows<[number, number[]]>(store, ['g.frame', half], clauses, projects))
      yield [{ store, no }, packed];
  }
}

/** The row of each ref whose frame is still there. */
function* rowsAt<Row extends unknown[]>(refs: FrameRef[], fields: string[]): Generator<[FrameRef, Row]> {
  const clauses = `FROM graphed g JOIN frames f ON f.no = g.frame WHERE g.frame IN ${LIST} AND g.findings IS NOT NULL`;
  for (const store of new Set(refs.map((ref) => ref.store))) {
    const here = refs.filter((ref) => ref.store === store);
    const numbers = here.map(({ no }) => no);
    const found = jsonRows<[number, ...Row]>(store, ['f.no', ...fields], clauses, numbers);
    const rows = new Map(found.map(([no, ...row]) => [no, row as Row]));
    for (const ref of here) {
      const row = rows.get(ref.no);
      if (row) yield [ref, row];
    }
  }
}

/** Oldest first. */
export function sourcesAt(refs: FrameRef[]): Source[] {
  const unread = refs.filter(({ source }) => !source);
  const fields = [
    'json_quote(f.id)',
    'json_quote(coalesce(f.turn, f.id))',
    'f.created_at',
    PACKED_MENTIONS,
    PACKED_LINKS,
  ];
  for (const [ref, row] of rowsAt<[string, string, number, number[], number[]]>(unread, fields)) {
    const [id, turn, at] = row;
    const [mentions, links] = [unpackMentions(row[3]), unpackLinks(row[4])];
    const isSaved = mentions[0]?.manner === 'saved' || links[0]?.type === 'saved';
    ref.source = { ref, id, turn, at, isSaved, mentions, links };
  }
  return refs.flatMap(({ source }) => source ?? []).sort((a, b) => a.at - b.at || a.ref.no - b.ref.no);
}

export function textsAt(refs: FrameRef[]): Map<FrameRef, string> {
  const fields = ['json_quote(f.content)', "coalesce(f.files, '[]')", "coalesce(f.commands, '[]')"];
  const rows = rowsAt<[string, GraphedText['files'], GraphedText['commands']]>([...new Set(refs)], fields);
  return new Map(
    [...rows].map(([ref, [content, files, commands]]) => [ref, graphText({ content, files, commands })]),
  );
}

/** Nothing, if another process has just removed it. */
export function recordOf({ ref: { store, no }, id }: Source): MemoryRecord | undefined {
  return recordsNumbered(store, [no]).find((record) => record.id === id);
}

/** Tells the frames that a correction, or a later fact, stands in the place of. */
export function replacedIn(views: View[]): (ref: FrameRef) => boolean {
  const query = `SELECT f.no ${GRAPHED_IN} JOIN frames f ON f.no = g.frame WHERE g.findings IS NOT NULL
    AND (f.id IN (SELECT old FROM replacements) OR f.turn IN (SELECT old FROM replacements))`;
  const replaced = views
    .filter(({ store }) => store.value('SELECT 1 FROM replacements'))
    .map(({ store, projects }) => {
      const numbers = store.numbers(query, JSON.stringify(projects));
      const frames = numbers.flatMap((no) => recordsNumbered(store, [no]).map((each) => ({ ...each, no })));
      return { store, numbers: new Set([...standInsOf(views, frames).keys()].map(({ no }) => no)) };
    });
  return (ref) => replaced.some(({ store, numbers }) => store === ref.store && numbers.has(ref.no));
}
