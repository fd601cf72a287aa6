// The frames behind the graph. A large project has too many to read, so each is only a number until it is wanted.
import type { MemoryRecord } from '@hive-mind/shim-core/internal';
import type { Shelf } from '../memory.js';
import { recordsNumbered } from '../store/frames.js';
import { LIST, type SqlValue, type Store } from '../store/store.js';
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

export interface Place {
  store: Store;
  no: number;
  source?: Source;
}

/** A frame that adds to the graph. */
export interface Source extends Findings {
  place: Place;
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
  shelves: Shelf[],
  half: typeof PACKED_MENTIONS | typeof PACKED_LINKS,
): Generator<[Place, number[]]> {
  for (const { store, projects } of shelves) {
    const clauses = `${GRAPHED_IN} WHERE g.findings IS NOT NULL`;
    for (const [no, packed] of jsonRows<[number, number[]]>(store, ['g.frame', half], clauses, projects))
      yield [{ store, no }, packed];
  }
}

/** The row of each place whose frame is still there. */
function* rowsAt<Row extends unknown[]>(places: Place[], fields: string[]): Generator<[Place, Row]> {
  const clauses = `FROM graphed g JOIN frames f ON f.no = g.frame WHERE g.frame IN ${LIST} AND g.findings IS NOT NULL`;
  for (const store of new Set(places.map((place) => place.store))) {
    const here = places.filter((place) => place.store === store);
    const found = jsonRows<[number, ...Row]>(
      store,
      ['f.no', ...fields],
      clauses,
      here.map(({ no }) => no),
    );
    const rows = new Map(found.map(([no, ...row]) => [no, row as Row]));
    for (const place of here) {
      const row = rows.get(place.no);
      if (row) yield [place, row];
    }
  }
}

/** Oldest first. */
export function sourcesAt(places: Place[]): Source[] {
  const unread = places.filter(({ source }) => !source);
  const fields = [
    'json_quote(f.id)',
    'json_quote(coalesce(f.parent, f.id))',
    'f.created_at',
    PACKED_MENTIONS,
    PACKED_LINKS,
  ];
  for (const [place, row] of rowsAt<[string, string, number, number[], number[]]>(unread, fields)) {
    const [id, turn, at] = row;
    const [mentions, links] = [unpackMentions(row[3]), unpackLinks(row[4])];
    const isSaved = mentions[0]?.origin === 'saved' || links[0]?.type === 'saved';
    place.source = { place, id, turn, at, isSaved, mentions, links };
  }
  return places.flatMap(({ source }) => source ?? []).sort((a, b) => a.at - b.at || a.place.no - b.place.no);
}

export function textsAt(places: Place[]): Map<Place, string> {
  const fields = ['json_quote(f.content)', "coalesce(f.files, '[]')", "coalesce(f.commands, '[]')"];
  const rows = rowsAt<[string, GraphedText['files'], GraphedText['commands']]>([...new Set(places)], fields);
  return new Map(
    [...rows].map(([place, [content, files, commands]]) => [place, graphText({ content, files, commands })]),
  );
}

/** Nothing, if another process has just removed it. */
export function recordOf({ place: { store, no }, id }: Source): MemoryRecord | undefined {
  return recordsNumbered(store, [no]).find((record) => record.id === id);
}
