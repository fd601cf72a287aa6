import type { MemoryRecord } from '@hive-mind/shim-core/internal';
import type { View } from '../memory.js';
import { byTime, containing, FROM_FRAMES, recordsNumbered, selectRecords } from '../store/frames.js';
import { IN_RANGE } from '../store/projects.js';
import { RECALLABLE } from '../store/readable.js';
import type { Store } from '../store/store.js';
import { periodNamedIn } from './dates.js';
import { conditionOf, type Filter } from './filter.js';
import { lastOf, type Turn } from './indexed-frames.js';
import { type Condition, type Range, rangesOf } from './postings.js';
import { lookUpQuery, readablePart } from './query.js';
import { type Match, namesFile, rank, type Signals } from './ranking.js';
import { findReplacements, withdrawalsAbout } from './replacements.js';
import { isLoneIdeograph } from './tokenizer.js';

const MIN_SHORTLIST = 50;
const POSTINGS_PER_TERM = 2000;
/** Only so many of the best hits are checked for a later turn that replaces them. */
const CHECKED_HITS = 10;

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
    !only ||
    Boolean(store.value(`SELECT 1 ${FROM_FRAMES} WHERE f.no = ? AND ${only.sql}`, no, ...only.params))
  );
}

/** Mere talk often sounds like a reversal, so only a decision or an edit is ranked above the hit that it replaces. */
const settlesSomething = ({ frames }: Turn) => frames.some(({ standing, files }) => standing || files);

/** A search that someone asked for, so it has no gate. The query is text, never syntax. */
export function search(views: View[], text: string, options: SearchOptions): Hit[] {
  const { limit, explain } = options;
  const [ranges, only] = [rangesOf(views), conditionOf(options)];
  const query = lookUpQuery(ranges, text, POSTINGS_PER_TERM, periodNamedIn(readablePart(text), ranges));
  if (query.terms.every((term) => isLoneIdeograph(term.text)))
    return searchLiterally(ranges, text.trim(), limit, only);

  // An answer may share no word with the question that it follows. But one word alone asks where that word is.
  const isQuestion = text.trim().includes(' ') && query.terms.length > 1;
  const size = Math.max(MIN_SHORTLIST, limit);
  const matches = rank(query, { size, only, isInPlay: (file) => namesFile(text, file) }).filter(
    ({ store, frame, signals }) =>
      signals.words + signals.date + (isQuestion ? signals.neighbours : 0) > 0 &&
      passes(store, frame.no, only),
  );
  const checked = matches.slice(0, CHECKED_HITS);
  const replacements = findReplacements(ranges, checked, (earlier) => [
    ...matches,
    ...earlier.flatMap((turn) => withdrawalsAbout(ranges, [turn])),
  ]);

  const hits = new Map<string, Hit>();
  const add = (store: Store, no: number, fields: Omit<Hit, keyof MemoryRecord>) => {
    for (const record of recordsNumbered(store, [no]))
      hits.set(record.id, { ...record, ...fields, ...hits.get(record.id) });
  };
  for (const match of matches) {
    if (hits.size >= limit) break;
    const score = rounded(match.score);
    const later = replacements.get(match);
    const addLater = () => {
      if (later && passes(later.store, lastOf(later).no, only))
        add(later.store, lastOf(later).no, { score, replaces: match.frame.id });
    };
    if (later && [match, later].some(settlesSomething)) addLater();
    add(match.store, match.frame.no, {
      score,
      ...(later && { replaced_by: lastOf(later).id }),
      ...(explain && { explanation: explanationOf(match) }),
    });
    addLater();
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
