import type { Audience } from '@hive-mind/shim-core/internal';
import type { Memory, View } from '../memory.js';
import { beyondTheCrowd, merged } from '../search/crowding.js';
import { periodNamedIn } from '../search/dates.js';
import {
  asksAnything,
  asksWhatHolds,
  barFor,
  barsOnceLearned,
  type Footing,
  isOnTopic,
  type Stance,
  stanceOf,
} from '../search/gate.js';
import { isSameTurn, lastOf } from '../search/indexed-frames.js';
import { hasLearned, matchLearned } from '../search/learned-matches.js';
import { isNearDuplicate } from '../search/likeness.js';
import { type Condition, type Range, rangesOf } from '../search/postings.js';
import { lookUpQuery, mostHeldBy, type Query, type QueryTerm, readablePart } from '../search/query.js';
import { type Match, namesFile, rank } from '../search/ranking.js';
import { ownWork, viewsFor } from './audience.js';

const POSTINGS_PER_TERM = 300;
const SHORTLIST = 14;
/** A frame's own words are about this share of its score, at the least. */
const LEAST_SHARE_OF_BAR = 0.2;
const MAX_TURNS = 2;
/** Beside a strong match, a much weaker one is noise. */
const MIN_SHARE_OF_BEST = 0.5;
/** One more is quoted if it scores so near the last that words cannot choose between them. */
const TIE = 0.75;

/** What the prompt hook makes of a prompt. */
export interface Verdict {
  views: View[];
  query: Query;
  stance: Stance;
  footing: Footing;
  /** The score that `best` had to reach. */
  bar: number;
  best?: Match;
  /** Empty when it stays silent. */
  chosen: Match[];
}

/** One match for each turn, and of turns that say the same, the latest. */
function distinctTurns(matches: Match[]): Match[] {
  const floor = (matches[0]?.score ?? 0) * MIN_SHARE_OF_BEST;
  const seen: Match[] = [];
  const kept: Match[] = [];
  for (const match of matches) {
    if (match.score < floor || seen.some((other) => isSameTurn(other, match))) continue;
    seen.push(match);
    const twin = kept.find((other) => isNearDuplicate(other, match));
    const isTied = kept.length === MAX_TURNS && match.score >= TIE * (kept.at(-1)?.score ?? 0);
    if (!twin && (kept.length < MAX_TURNS || isTied)) kept.push(match);
    else if (twin && lastOf(match).at > lastOf(twin).at) kept[kept.indexOf(twin)] = match;
  }
  return kept;
}

/** Words cannot tell that a decision was changed, so a question about what holds also gets the last word on its topic. */
function withLastWord(chosen: Match[], matches: Match[]): Match[] {
  const floor = (matches[0]?.score ?? 0) * MIN_SHARE_OF_BEST;
  const latest = matches
    .filter(({ score }) => score >= floor)
    .reduce((last, match) => (match.frame.at > last.frame.at ? match : last));
  const isTold = chosen.some((match) => isSameTurn(match, latest) || isNearDuplicate(match, latest));
  return isTold ? chosen : [...chosen.slice(0, MAX_TURNS), latest];
}

export function choose(memory: Memory, audience: Audience, prompt: string): Verdict {
  const text = readablePart(prompt);
  const views = viewsFor(memory, audience, { linked: true });
  const ranges = rangesOf(views);
  const stance = stanceOf(text);
  // Any other date is a plan, or part of a pasted log.
  const period = stance === 'asks about the past' ? periodNamedIn(text, ranges) : undefined;
  const query = lookUpQuery(ranges, text, POSTINGS_PER_TERM, period);
  const own = new Map(views.map(({ store }) => [store, ownWork(store, audience)]));
  const replies = ({ store }: Range) => own.get(store)?.replies ?? [];
  const footing = {
    isFirst: ranges.every((range) => replies(range).length === 0),
    isQuestion: asksAnything(text),
    alreadySaid: mostHeldBy(query, replies),
  };
  const barWith = (matched?: QueryTerm[]) =>
    barFor(query, stance, footing, memory.settings.eagerness, matched);
  const lowest = barWith();
  const silence = { views, query, stance, footing, bar: lowest, chosen: [] };
  if (!period && !query.terms.some((term) => term.telling)) return silence;

  const edited = [...own.values()].flatMap(({ files }) => files);
  const except = ({ store }: Range) => own.get(store)?.frames ?? [];
  const find = (asked: Query, only?: Condition) =>
    rank(asked, {
      size: SHORTLIST,
      byTurn: true,
      minWeight: lowest * LEAST_SHARE_OF_BAR,
      only,
      except,
      isInPlay: (file) => edited.includes(file) || namesFile(text, file),
    }).filter((match) => isOnTopic(match) && !own.get(match.store)?.frames.includes(match.frame.no));
  const found = find(query);
  const among = beyondTheCrowd(query, found);
  const matches = among
    ? merged(found, find(lookUpQuery(ranges, text, POSTINGS_PER_TERM, period, among), among))
    : found;
  const [best] = matches;
  const usualBar = barWith(best?.matched);
  const isLearned = best !== undefined && hasLearned(ranges);
  const [bar, factsBar] = isLearned
    ? barsOnceLearned(usualBar, query, stance, footing)
    : [usualBar, usualBar];
  if (!best || best.score < factsBar) return { ...silence, bar, best };

  const facts = isLearned ? matchLearned(query, except) : [];
  if (best.score < bar) return { ...silence, bar: facts.length > 0 ? factsBar : bar, best, chosen: facts };
  const turns = distinctTurns(matches).slice(0, facts.length > 0 ? MAX_TURNS : undefined);
  return {
    ...silence,
    bar,
    best,
    chosen: [...facts, ...(asksWhatHolds(text) ? withLastWord(turns, matches) : turns)],
  };
}
