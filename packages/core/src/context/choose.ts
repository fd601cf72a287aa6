import type { Audience } from '@hive-mind/shim-core/internal';
import type { Memory } from '../memory.js';
import { periodNamedIn } from '../search/dates.js';
import { barFor, isOnTopic, type Stance, stanceOf } from '../search/gate.js';
import { isSameTurn, lastOf, type Turn } from '../search/indexed-frames.js';
import { isNearDuplicate } from '../search/likeness.js';
import { rangesOf } from '../search/postings.js';
import { lookUpQuery, type Query, readablePart } from '../search/query.js';
import { type Match, namesFile, rank } from '../search/ranking.js';
import { findReplacements, withdrawalsAbout } from '../search/replacements.js';
import { ownWork, viewsFor } from './audience.js';

const POSTINGS_PER_TERM = 300;
const SHORTLIST = 12;
/** A frame's own words are about this share of its score, at the least. */
const LEAST_SHARE_OF_BAR = 0.3;
const MAX_TURNS = 5;
/** Beside a strong match, a much weaker one is noise. */
const MIN_SHARE_OF_BEST = 0.55;

export interface Choice {
  match: Match;
  /** The later turn that stands in its place. */
  replacement?: Turn;
}

/** What the prompt hook makes of a prompt. */
export interface Verdict {
  query: Query;
  stance: Stance;
  /** The score that `best` had to reach. */
  bar: number;
  best?: Match;
  /** Empty when it stays silent. */
  chosen: Choice[];
}

/** One match for each turn, and of turns that say the same, the latest. */
function distinctTurns(matches: Match[]): Match[] {
  const floor = (matches[0]?.score ?? 0) * MIN_SHARE_OF_BEST;
  const seen: Match[] = [];
  const kept: Match[] = [];
  for (const match of matches) {
    if (match.score < floor || kept.length === MAX_TURNS) break;
    if (seen.some((other) => isSameTurn(other, match))) continue;
    seen.push(match);
    const twin = kept.find((other) => isNearDuplicate(other, match));
    if (!twin) kept.push(match);
    else if (lastOf(match).at > lastOf(twin).at) kept[kept.indexOf(twin)] = match;
  }
  return kept;
}

export function choose(memory: Memory, audience: Audience, prompt: string): Verdict {
  const text = readablePart(prompt);
  const views = viewsFor(memory, audience, { linked: true });
  const ranges = rangesOf(views);
  const stance = stanceOf(text);
  // Any other date is a plan, or part of a pasted log.
  const period = stance === 'asks about the past' ? periodNamedIn(text, ranges) : undefined;
  const query = lookUpQuery(ranges, text, POSTINGS_PER_TERM, period);
  const bar = barFor(query, stance, memory.settings.eagerness);
  const silence = { query, stance, bar, chosen: [] };
  if (!period && !query.terms.some((term) => term.telling)) return silence;

  const own = new Map(views.map(({ store }) => [store, ownWork(store, audience)]));
  const edited = [...own.values()].flatMap(({ files }) => files);
  const matches = rank(query, {
    size: SHORTLIST,
    minWeight: bar * LEAST_SHARE_OF_BAR,
    except: ({ store }) => own.get(store)?.frames ?? [],
    isInPlay: (file) => edited.includes(file) || namesFile(text, file),
  }).filter((match) => isOnTopic(match) && !own.get(match.store)?.frames.includes(match.frame.no));
  const [best] = matches;
  if (!best || best.score < bar) return { ...silence, best };

  const turns = distinctTurns(matches);
  const replacements = findReplacements(ranges, turns, (earlier) => [
    ...matches,
    ...withdrawalsAbout(ranges, earlier),
  ]);
  return {
    ...silence,
    best,
    chosen: turns.map((match) => ({ match, replacement: replacements.get(match) })),
  };
}
