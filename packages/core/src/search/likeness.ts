// Whether two turns say the same, going by their terms alone.
import type { Turn } from './indexed-frames.js';
import { ASKS } from './markers.js';
import { specificity, WORKADAY_SPECIFICITY } from './vocabulary.js';

const MAX_TERMS_PER_FRAME = 250;
const NEAR_DUPLICATE = 0.85;

const profiles = new WeakMap<Turn, Set<string>>();

function profileOf(turn: Turn): Set<string> {
  const known = profiles.get(turn);
  if (known) return known;
  const terms = turn.frames.flatMap((frame) => frame.terms.split(' ', MAX_TERMS_PER_FRAME));
  const profile = new Set(
    terms.filter((term) => term.length > 1 && specificity(term) > WORKADAY_SPECIFICITY),
  );
  profiles.set(turn, profile);
  return profile;
}

/** A question, a remark and a decision may have the same words. */
const kindOf = ({ frames }: Turn) => frames.map(({ fact, terms }) => `${fact}${terms.includes(ASKS)}`).join();

const lengthOf = ({ frames }: Turn) => frames.reduce((sum, { terms }) => sum + terms.length, 0);

export function isNearDuplicate(a: Turn, b: Turn): boolean {
  const [one, other] = [lengthOf(a), lengthOf(b)];
  if (Math.min(one, other) < NEAR_DUPLICATE ** 2 * Math.max(one, other) || kindOf(a) !== kindOf(b))
    return false;
  const [ours, theirs] = [profileOf(a), profileOf(b)];
  const shared = [...ours].filter((term) => theirs.has(term)).length;
  return shared > 0 && shared >= NEAR_DUPLICATE * Math.sqrt(ours.size * theirs.size);
}
