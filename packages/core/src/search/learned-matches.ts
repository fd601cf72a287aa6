// A learned fact is one sentence, and loses to any long turn that mentions more of a prompt. So facts are also ranked alone.
import { LoadedFrames } from './indexed-frames.js';
import { LEARNED } from './markers.js';
import { holders, quoted, type Range } from './postings.js';
import { type Query, weightOf } from './query.js';
import { type Match, NO_SIGNALS, TYPICAL_TERMS_CHARS } from './ranking.js';

const MAX_FACTS = 3;
const SHORTLIST = 20;
/** About one word that names a topic. */
const MIN_WEIGHT = 0.35;
const MIN_SHARE_OF_BEST = 0.5;
const LENGTH_WEIGHT = 0.5;
/** A summary names many things in passing. */
const SUMMARY_SHARE = 0.7;

export const hasLearned = (ranges: Range[]): boolean =>
  ranges.some((range) => holders(range, [quoted(LEARNED)], 1).flat().length > 0);

function matchesIn(range: Range, { terms, depth }: Query, except: number[]): Match[] {
  const lists = holders(
    range,
    terms.map(({ text }) => `${quoted(text)} AND ${quoted(LEARNED)}`),
    depth,
  );
  const held = new Map<number, Query['terms']>();
  for (const [at, term] of terms.entries())
    for (const no of lists[at] ?? []) held.set(no, [...(held.get(no) ?? []), term]);
  const shortlist = [...held]
    .filter(
      ([no, matched]) =>
        weightOf(matched) >= MIN_WEIGHT && matched.some(({ telling }) => telling) && !except.includes(no),
    )
    .sort(([one, a], [other, b]) => weightOf(b) - weightOf(a) || other - one)
    .slice(0, SHORTLIST);
  return new LoadedFrames(
    range.store,
    shortlist.map(([no]) => no),
  ).wanted.map((frame) => {
    const matched = held.get(frame.no) ?? [];
    const length = 1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * frame.terms.length) / TYPICAL_TERMS_CHARS;
    const score = ((frame.learned === 'summary' ? SUMMARY_SHARE : 1) * weightOf(matched)) / length;
    return {
      store: range.store,
      frame,
      frames: [frame],
      matched,
      score,
      signals: { ...NO_SIGNALS, words: score },
    };
  });
}

/** The few that match best, each once however often it was repeated. */
export function matchLearned(query: Query, except: (range: Range) => number[]): Match[] {
  const all = query.ranges
    .flatMap((range) => matchesIn(range, query, except(range)))
    .sort((a, b) => b.score - a.score || b.frame.at - a.frame.at);
  const floor = MIN_SHARE_OF_BEST * (all[0]?.score ?? 0);
  return all
    .filter(
      ({ score, frame }, at) =>
        score >= floor && all.findIndex((other) => other.frame.terms === frame.terms) === at,
    )
    .slice(0, MAX_FACTS);
}
