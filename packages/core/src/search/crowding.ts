// A script can run one template a thousand times. That must not bury what a person said once on the same topic.

import { LIST } from '../store/store.js';
import { isSameTurn } from './indexed-frames.js';
import { isNearDuplicate } from './likeness.js';
import type { Condition } from './postings.js';
import { isKnown, type Query } from './query.js';
import type { Match } from './ranking.js';

/** This many of the best turns, all alike, are a crowd. */
const CROWD = 3;
const LOOKED_AT = 8;

const UNSCRIPTED: Condition = { sql: 'NOT f.scripted', params: [], reach: 20_000 };
const STATES_A_FACT: Condition = {
  sql: "EXISTS (SELECT 1 FROM facts WHERE frame = f.no AND kind <> 'request')",
  params: [],
  reach: 5000,
  isOfNumber: true,
};

/** A script makes its own words so common that they may find nothing at all. */
function isScriptsTopic({ terms, ranges }: Query): boolean {
  const [rarest] = terms.filter((term) => term.telling && isKnown(term)).sort((a, b) => b.weight - a.weight);
  return ranges.some(({ store, first }, at) => {
    const newest = rarest?.postings[at]?.slice(0, LOOKED_AT).map((offset) => first + offset) ?? [];
    const query = `SELECT 1 FROM frames WHERE no IN ${LIST} AND scripted`;
    return newest.length === LOOKED_AT && store.value(query, JSON.stringify(newest));
  });
}

/** The frames to search again, if a crowd may have hidden them. */
export function beyondTheCrowd(query: Query, matches: Match[]): Condition | undefined {
  if (matches.length === 0) return isScriptsTopic(query) ? UNSCRIPTED : undefined;
  const best = matches
    .filter((match, at) => matches.findIndex((other) => isSameTurn(other, match)) === at)
    .slice(0, LOOKED_AT);
  if (best.some(({ frame }) => frame.scripted)) return UNSCRIPTED;
  const [first] = best;
  const alike = first ? best.filter((match) => isNearDuplicate(first, match)).length : 0;
  return alike >= CROWD ? STATES_A_FACT : undefined;
}

/** What a person said comes first, unless it is a much poorer match. */
export function merged(crowd: Match[], others: Match[]): Match[] {
  const isKnown = (match: Match) => others.some(({ frame }) => frame.id === match.frame.id);
  const rest = crowd.filter((match) => !isKnown(match));
  const weightOf = ({ matched }: Match) => matched.length;
  const [best] = crowd;
  const isFair = (match: Match) => !best || 2 * weightOf(match) >= weightOf(best);
  return [
    ...others.filter(isFair),
    ...[...rest, ...others.filter((match) => !isFair(match))].sort((a, b) => b.score - a.score),
  ];
}
