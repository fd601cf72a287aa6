// Which frames get a close look. Each costs rows read from the store, so the index alone must find few and good ones.
import { LIST } from '../store/store.js';
import { framesAround } from './dates.js';
import { type Condition, holders, postingsOf, quoted, type Range } from './postings.js';
import type { Query, QueryTerm } from './query.js';

/** By frame number. */
type Weights = Map<number, number>;

interface WeightedList {
  offsets: number[];
  weight: number;
}

export interface Shortlist {
  size: number;
  /** Below this, a frame is of no use. */
  minWeight?: number;
  except?(range: Range): number[];
  only?: Condition;
}

/** The frame with the next number is nearly always the next message. Ranking checks that. */
const FROM_ADJACENT = 0.5;
/** How many full lists of postings are summed, at most. */
const SUMMED_DEPTHS = 3;
const IN_PERIOD = 0.7;
const LEFT_OUT = -1000;
const PERIOD_FRAMES = 1000;
/** Of the terms that were cut short, the rarest are sought in pairs further back, and a few more in the frames found. */
const PAIRED_TERMS = 4;
const SOUGHT_TERMS = 8;
const PAIRS_PER_TERM = 12;
/** How many times the shortlist's size is weighed with its neighbours, and by its own terms where postings were cut short. */
const WEIGHED_CLOSELY = 3;

/** A term with less than this share of the heaviest one's weight is too common to choose frames by. */
const LEAST_SHARE_OF_HEAVIEST = 0.15;

/** A term with more holders than were summed. */
interface CutShort extends QueryTerm {
  /** The offset of the last that was. */
  oldest: number;
}

/** An old frame may hold no rare word of the query, and yet be the only one with two of its less rare words. */
function olderPairs(range: Range, cutShort: QueryTerm[], only?: Condition): number[] {
  const rarest = cutShort.slice(0, PAIRED_TERMS);
  const words = rarest.map(({ text }) => quoted(text));
  const pairs = words.slice(0, -1).map((word, at) => `${word} AND (${words.slice(at + 1).join(' OR ')})`);
  return pairs.length > 0 ? holders(range, pairs, PAIRS_PER_TERM, only).flat() : [];
}

/** Adds to each frame's weight the terms that it holds, though their postings did not reach back to it. */
function weighFurther({ store, first }: Range, weights: Weights, cutShort: CutShort[]): Weights {
  const json = store.value<string>(
    `SELECT json_group_array(json_array(id, ' ' || c0 || ' ')) FROM frame_terms_content WHERE id IN ${LIST}`,
    JSON.stringify([...weights.keys()]),
  );
  const frames: [no: number, terms: string][] = JSON.parse(json ?? '[]');
  const needles = cutShort.map(({ text }) => ` ${text} `);
  const weighed: Weights = new Map();
  for (const [no, terms] of frames) {
    const add = (sum: number, { weight, oldest }: CutShort, at: number) =>
      no - first < oldest && terms.includes(needles[at] as string) ? sum + weight : sum;
    weighed.set(no, (weights.get(no) ?? 0) + cutShort.reduce(add, 0));
  }
  return weighed;
}

/** The rarest terms select frames, until enough postings are summed. The rest are looked for in those frames. */
function divideTerms({ terms, depth }: Query, range: Range, postings: number[][]) {
  const least = LEAST_SHARE_OF_HEAVIEST * Math.max(...terms.map(({ weight }) => weight));
  const selecting: WeightedList[] = [];
  const cutShort: CutShort[] = [];
  let room = SUMMED_DEPTHS * depth;
  for (const { term, offsets } of terms
    .map((term, index) => ({ term, offsets: postings[index] ?? [] }))
    .sort((a, b) => b.term.weight - a.term.weight)) {
    const selects = offsets.length <= room;
    if (selects) {
      selecting.push({ offsets, weight: term.weight });
      room -= offsets.length;
    }
    const oldest = selects ? offsets[depth - 1] : range.last - range.first + 1;
    if (oldest && term.weight >= least && cutShort.length < SOUGHT_TERMS) cutShort.push({ ...term, oldest });
  }
  return { selecting, cutShort };
}

export function pickCandidates(query: Query, rangeIndex: number, shortlist: Shortlist): number[] {
  const { terms, depth, period } = query;
  const { size, minWeight = 0, except, only } = shortlist;
  const range = query.ranges[rangeIndex] as Range;
  const expressions = terms.map(({ text }) => quoted(text));
  const postings =
    only && only !== query.among
      ? postingsOf(range, expressions, depth, only)
      : terms.map((term) => term.postings[rangeIndex] ?? []);
  const { selecting, cutShort } = divideTerms(query, range, postings);
  const excepted = except?.(range) ?? [];
  const offsetsOf = (numbers: number[]) =>
    numbers.filter((no) => no > range.first && no <= range.last).map((no) => no - range.first);
  const lists = [
    ...selecting,
    { offsets: period ? offsetsOf(framesAround(range, period, PERIOD_FRAMES)) : [], weight: IN_PERIOD },
    { offsets: offsetsOf(excepted), weight: LEFT_OUT },
  ];
  let weights = sumLists(lists, range.first, size * WEIGHED_CLOSELY);
  if (cutShort.length > 0) {
    for (const no of olderPairs(range, cutShort, only)) {
      if (weights.has(no) || excepted.includes(no)) continue;
      const holding = lists.filter(({ offsets }) => offsets.includes(no - range.first));
      weights.set(
        no,
        holding.reduce((sum, { weight }) => sum + weight, 0),
      );
    }
    weights = weighFurther(range, weights, cutShort);
  }
  return [...weights]
    .map(([no, weight]) => ({
      no,
      weight: weight + FROM_ADJACENT * Math.max(weights.get(no - 1) ?? 0, weights.get(no + 1) ?? 0),
    }))
    .filter(({ weight }) => weight >= minWeight)
    .sort((a, b) => b.weight - a.weight || b.no - a.no)
    .slice(0, size)
    .map(({ no }) => no);
}

/** The `count` frames with the most weight over all lists, and as many of those that tie with the last. Newest first. */
function sumLists(lists: WeightedList[], first: number, count: number): Weights {
  // In whole thousandths, so that equal sums tie.
  const sums = new Map<number, number>();
  for (const { offsets, weight } of lists)
    for (const offset of offsets) sums.set(offset, (sums.get(offset) ?? 0) + Math.round(weight * 1000));
  const cutoff = Math.max(1, Int32Array.from(sums.values()).sort().at(-count) ?? 0);
  const heaviest: Weights = new Map();
  let tied = 0;
  for (const offset of Uint32Array.from(sums.keys()).sort().reverse()) {
    const sum = sums.get(offset) ?? 0;
    if (sum > cutoff || (sum === cutoff && tied++ < count)) heaviest.set(first + offset, sum / 1000);
  }
  return heaviest;
}
