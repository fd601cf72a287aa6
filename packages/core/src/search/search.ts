import type { MemoryRecord } from '@hive-mind/shim-core/internal';
import { Facts } from '../facts/read.js';
import { standInsOf } from '../facts/stand-ins.js';
import type { View } from '../memory.js';
import { byTime, containing, recordsNumbered, selectRecords } from '../store/frames.js';
import { IN_RANGE } from '../store/projects.js';
import { RECALLABLE } from '../store/readable.js';
import type { Store } from '../store/store.js';
import { beyondTheCrowd, merged } from './crowding.js';
import { periodNamedIn } from './dates.js';
import { conditionOf, type Filter } from './filter.js';
import { type Condition, type Range, rangesOf } from './postings.js';
import { lookUpQuery, type Query, readablePart } from './query.js';
import { type Match, namesFile, rank, type Signals } from './ranking.js';
import { isLoneIdeograph } from './tokenizer.js';

const MIN_SHORTLIST = 50;
const POSTINGS_PER_TERM = 2000;
export interface Hit extends MemoryRecord {
  score: number;
  /** The id of the later frame that stands in this one's place. */
  replaced_by?: string;
  /** The id of an earlier hit that this one replaces. */
  replaces?: string;
  explanation?: { signals: Signals; terms: Record<string, number> };
}

export interface SearchOptions extends Filter {
  limit: number;
  explain?: boolean;
}

export const rounded = (value: number): number => Number(value.toFixed(4));

function explanationOf({ signals, matched }: Match): Hit['explanation'] {
  return {
    signals: Object.fromEntries(
      Object.entries(signals).map(([name, part]) => [name, rounded(part)]),
    ) as Signals,
    terms: Object.fromEntries(matched.map(({ text, weight }) => [text, rounded(weight)])),
  };
}

function passes(store: Store, no: number, only: Condition | undefined): boolean {
  return (
    !only || Boolean(store.value(`SELECT 1 FROM frames f WHERE f.no = ? AND ${only.sql}`, no, ...only.params))
  );
}

/** A search that someone asked for, so it has no gate. The query is text, never syntax. */
export function search(views: View[], text: string, options: SearchOptions): Hit[] {
  const { limit, explain } = options;
  const [ranges, only] = [rangesOf(views), conditionOf(options)];
  const period = periodNamedIn(readablePart(text), ranges);
  const query = lookUpQuery(ranges, text, POSTINGS_PER_TERM, period);
  if (query.terms.every((term) => isLoneIdeograph(term.text)))
    return withStandIns(views, searchLiterally(ranges, text.trim(), limit, only), options);

  // An answer may share no word with the question that it follows. But one word alone asks where that word is.
  const isQuestion = text.trim().includes(' ') && query.terms.length > 1;
  const size = Math.max(MIN_SHORTLIST, limit);
  const find = (asked: Query, among?: Condition) =>
    rank(asked, { size, only: only ?? among, isInPlay: (file) => namesFile(text, file) }).filter(
      ({ store, frame, signals }) =>
        signals.words + signals.date + (isQuestion ? signals.neighbours : 0) > 0 &&
        passes(store, frame.no, only) &&
        passes(store, frame.no, among),
    );
  const found = find(query);
  const among = beyondTheCrowd(query, found);
  const matches = among
    ? merged(found, find(lookUpQuery(ranges, text, POSTINGS_PER_TERM, period, among), among))
    : found;

  const hits = matches.slice(0, limit).flatMap((match) =>
    recordsNumbered(match.store, [match.frame.no]).map((record) => ({
      ...record,
      score: rounded(match.score),
      ...(explain && { explanation: explanationOf(match) }),
    })),
  );
  return withStandIns(views, withoutSpentFacts(views, hits), options);
}

/** A learned fact is given once, and not at all if it was dismissed. */
function withoutSpentFacts(views: View[], hits: Hit[]): Hit[] {
  const isFact = ({ kind }: Hit) => kind === 'fact';
  const facts = hits.some(isFact) ? new Facts(views) : undefined;
  return hits.filter(
    (hit, at) =>
      !isFact(hit) ||
      (hits.findIndex((other) => isFact(other) && other.content === hit.content) === at &&
        facts?.learnedIn(hit)?.status !== 'dismissed'),
  );
}

/** A hit that has been replaced is marked, and follows what replaced it. */
export function withStandIns(views: View[], found: Hit[], { limit, ...filter }: SearchOptions): Hit[] {
  const standIns = standInsOf(views, found);
  const only = conditionOf(filter);
  const isWanted = ({ id }: MemoryRecord) =>
    !only ||
    views.some(({ store }) =>
      store.value(`SELECT 1 FROM frames f WHERE f.id = ? AND ${only.sql}`, id, ...only.params),
    );
  const hits = new Map<string, Hit>();
  const add = (hit: Hit) => hits.set(hit.id, { ...hit, ...hits.get(hit.id) });
  for (const hit of found) {
    const later = standIns.get(hit)?.record;
    if (later && isWanted(later)) add({ ...later, score: hit.score, replaces: hit.id });
    add({ ...hit, ...(later && { replaced_by: later.id }) });
  }
  return [...hits.values()].slice(0, limit);
}

/** For what the index cannot hold, such as `=>` or `don't`. With no text, the newest frames that pass the filter. */
function searchLiterally(ranges: Range[], text: string, limit: number, only?: Condition): Hit[] {
  return ranges
    .flatMap(({ store, first, last }) => {
      const tests = [`f.no ${IN_RANGE}`, only?.sql, text && containing(store, text), RECALLABLE].filter(
        Boolean,
      );
      const clauses = `WHERE ${tests.join(' AND ')} ORDER BY f.no DESC LIMIT ?`;
      return selectRecords(store, clauses, first, last, ...(only?.params ?? []), limit);
    })
    .sort((a, b) => byTime(b, a))
    .slice(0, limit)
    .map((record) => ({ ...record, score: text ? 1 : 0 }));
}
