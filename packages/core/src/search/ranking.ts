import { DAY_MS, type Kind } from '@hive-mind/shim-core/internal';
import { RECALLABLE } from '../store/readable.js';
import { closeness } from './dates.js';
import { type IndexedFrame, LoadedFrames, type Turn } from './indexed-frames.js';
import { ASKS } from './markers.js';
import type { Range } from './postings.js';
import type { Query, QueryTerm } from './query.js';
import { pickCandidates, type Shortlist } from './shortlist.js';

/** A reply rarely repeats the words of its question, nor a question those of its answer. */
const FROM_QUESTION = 0.6;
const FROM_PREVIOUS = 0.3;
const FROM_NEXT = 0.2;
/** What is said this near a frame in its session tells what it is about. */
const SESSION_REACH = 10;
const SESSION_WEIGHT = 0.3;
const SESSION_K = 0.5;
const PHRASE_WEIGHT = 0.35;
const DATE_WEIGHT = 1;
/** BM25's constants, low because saying a word again says little in conversation. */
const K1 = 0.8;
const B = 0.4;
export const TYPICAL_TERMS_CHARS = 300;
/** A summary or an error names many things in passing. */
const MENTION_IN: Partial<Record<Kind, number>> = { summary: 0.5, failure: 0.5 };

/** These are shares of the score, so they order what matches and never make a match. */
const FACT_BOOST = { rule: 0.15, note: 0.05, decision: 0.05 };
const LEARNED_BOOST = 0.15;
const FILE_BOOST = 0.15;
const RECENCY_BOOST = 0.1;
const RECENCY_HALF_LIFE_MS = 90 * DAY_MS;

/** The parts of a score, which is their sum. */
export type Signals = Record<
  'words' | 'neighbours' | 'session' | 'phrase' | 'date' | 'importance' | 'files' | 'recency',
  number
>;

export const NO_SIGNALS: Signals = {
  words: 0,
  neighbours: 0,
  session: 0,
  phrase: 0,
  date: 0,
  importance: 0,
  files: 0,
  recency: 0,
};

export interface Match extends Turn {
  score: number;
  signals: Signals;
  /** The query's terms that the turn holds. */
  matched: QueryTerm[];
}

export interface Ranking extends Shortlist {
  /** Whole turns are wanted, so what any frame of one says counts in full. */
  byTurn?: boolean;
  /** Whether an edited file is one that the user is working on. */
  isInPlay(file: string): boolean;
}

const saturated = (mentions: number, k = K1) => (mentions * (k + 1)) / (mentions + k);

// A hook runs this code once, before V8 has optimised any of it, and then plain loops take a third of the time.

/** For each term, 1 for one mention in a message of ordinary length. */
function countMentions({ terms: held, kind }: IndexedFrame, needles: string[]): Float64Array {
  const each = (MENTION_IN[kind] ?? 1) / (1 - B + (B * held.length) / TYPICAL_TERMS_CHARS);
  const mentions = new Float64Array(needles.length);
  for (let index = 0; index < needles.length; index++) {
    const needle = needles[index] as string;
    let count = 0;
    for (let at = held.indexOf(needle); at !== -1; at = held.indexOf(needle, at + 1)) count++;
    mentions[index] = count * each;
  }
  return mentions;
}

/** The first index at which a falling list is at or below `no`. */
function firstAtOrBelow(postings: number[], no: number): number {
  let low = 0;
  let high = postings.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((postings[middle] as number) > no) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** How much of the query is said around a frame, going by the postings, so that no more rows are read. */
function sessionScore(
  frame: IndexedFrame,
  own: Float64Array,
  { terms, ranges }: Query,
  rangeIndex: number,
): number {
  const { first } = ranges[rangeIndex] as Range;
  const offset = frame.no - first;
  const near = [...frame.before, ...frame.after].map((no) => no - first);
  const newest = Math.min(offset + 2 * SESSION_REACH, Math.max(offset, ...near));
  const oldest = Math.max(offset - 2 * SESSION_REACH, Math.min(offset, ...near));
  let score = 0;
  for (let index = 0; index < terms.length; index++) {
    const term = terms[index] as QueryTerm;
    const postings = term.postings[rangeIndex] as number[];
    let holders = own[index] ? 1 : 0;
    for (let at = firstAtOrBelow(postings, newest); (postings[at] ?? 0) >= oldest; at++)
      if (near.includes(postings[at] as number)) holders++;
    score += term.weight * saturated(holders, SESSION_K);
  }
  return SESSION_WEIGHT * score;
}

function rankRange(query: Query, rangeIndex: number, loaded: LoadedFrames, { byTurn }: Ranking): Match[] {
  const { terms, period } = query;
  const needles = terms.map(({ text }) => ` ${text} `);
  const counted = new Map<IndexedFrame | undefined, Float64Array>([
    [undefined, new Float64Array(terms.length)],
  ]);
  const mentionsIn = (frame: IndexedFrame | undefined) =>
    counted.get(frame) ??
    (counted.set(frame, countMentions(frame as IndexedFrame, needles)).get(frame) as Float64Array);
  const matches = new Map<IndexedFrame, Match>();

  function score(frame: IndexedFrame, previous?: IndexedFrame, next?: IndexedFrame, session = 0): void {
    const own = mentionsIn(frame);
    const before = mentionsIn(previous);
    const after = mentionsIn(next);
    const frames = loaded.turnOf(frame);
    const inTurn = frames.map(mentionsIn);
    const lenders = byTurn ? inTurn.filter((held) => held !== own) : [];
    const isAnswer = !byTurn && previous?.terms.includes(ASKS);
    const fromPrevious = lenders.includes(before) ? 0 : isAnswer ? FROM_QUESTION : FROM_PREVIOUS;
    const fromNext = lenders.includes(after) ? 0 : FROM_NEXT;
    const signals = { ...NO_SIGNALS, session };
    const matched: QueryTerm[] = [];
    for (let index = 0; index < terms.length; index++) {
      const mentions = own[index] as number;
      let borrowed = fromPrevious * (before[index] as number) + fromNext * (after[index] as number);
      for (const other of lenders) borrowed += other[index] as number;
      const term = terms[index] as QueryTerm;
      if (inTurn.some((held) => held[index])) matched.push(term);
      if (mentions + borrowed === 0) continue;
      signals.words += term.weight * saturated(mentions);
      signals.neighbours += term.weight * (saturated(mentions + borrowed) - saturated(mentions));

      const following = mentions && own[index + 1] ? terms[index + 1] : undefined;
      if (following && frame.terms.includes(` ${term.text} ${following.text} `))
        signals.phrase += PHRASE_WEIGHT * Math.min(term.weight, following.weight);
    }
    if (period) signals.date = DATE_WEIGHT * closeness(frame.at, period);
    const sum = signals.words + signals.neighbours + session + signals.phrase + signals.date;
    if (sum > (matches.get(frame)?.score ?? 0))
      matches.set(frame, { store: loaded.store, frames, frame, matched, signals, score: sum });
  }

  for (const frame of loaded.wanted) {
    const session = sessionScore(frame, mentionsIn(frame), query, rangeIndex);
    const previous = loaded.get(frame.before[0]);
    const next = loaded.get(frame.after[0]);
    score(frame, previous, next, session);
    if (previous) score(previous, loaded.get(frame.before[1]), frame, session);
    if (next) score(next, frame, loaded.get(frame.after[1]), session);
  }
  return [...matches.values()];
}

/** Age is counted from the newest match, so a project that was set aside loses nothing. */
function boost(match: Match, newestAt: number, { isInPlay }: Ranking): void {
  const { signals, frames, frame, score } = match;
  signals.importance =
    score *
    Math.max(
      frame.kind === 'fact' ? LEARNED_BOOST : 0,
      ...frames.map(({ fact }) => (fact ? FACT_BOOST[fact] : 0)),
    );
  signals.files = frames.some(({ files }) => files?.some(isInPlay)) ? score * FILE_BOOST : 0;
  signals.recency = score * RECENCY_BOOST * 0.5 ** ((newestAt - frame.at) / RECENCY_HALF_LIFE_MS);
  match.score += signals.importance + signals.files + signals.recency;
}

/** Asking the policy about every posting is slow, so that is done only if the first shortlist holds a frame that it refuses. */
function loadCandidates(query: Query, rangeIndex: number, shortlist: Shortlist): LoadedFrames {
  const { store } = query.ranges[rangeIndex] as Range;
  const numbers = pickCandidates(query, rangeIndex, shortlist);
  const loaded = new LoadedFrames(store, numbers, SESSION_REACH);
  if (loaded.wanted.length === numbers.length) return loaded;
  const { sql = '1', params = [], reach } = shortlist.only ?? {};
  const only = { sql: `${sql} AND ${RECALLABLE}`, params, reach };
  return new LoadedFrames(store, pickCandidates(query, rangeIndex, { ...shortlist, only }), SESSION_REACH);
}

/** The shortlisted frames and their neighbours, best first, and the later of two that match equally. */
export function rank(query: Query, ranking: Ranking): Match[] {
  const matches = query.ranges.flatMap((_, index) =>
    rankRange(query, index, loadCandidates(query, index, ranking), ranking),
  );
  const newestAt = matches.reduce((newest, { frame }) => Math.max(newest, frame.at), 0);
  for (const match of matches) boost(match, newestAt, ranking);
  return matches.sort((a, b) => b.score - a.score || b.frame.at - a.frame.at);
}

/** Whether `text` names the file, by its path or by its name with the extension. */
export function namesFile(text: string, file: string): boolean {
  const name = file.slice(file.lastIndexOf('/') + 1);
  return text.includes(name.includes('.') ? name : file);
}
