// How two turns stand to each other, going by their terms alone.
import { lastOf, type Turn } from './indexed-frames.js';
import { ASKS, WITHDRAWS } from './markers.js';
import { specificity, WORKADAY_SPECIFICITY } from './vocabulary.js';

/** Such as a file's extension. */
const SHORT_TERM = 0.25;
const MAX_TERMS_PER_FRAME = 250;
const NEAR_DUPLICATE = 0.85;
const REVERSAL = 0.28;
/** Each word of the earlier turn that is in the sentence which takes something back, up to four. */
const PER_WITHDRAWN_TERM = 0.02;
const MAX_WITHDRAWN_TERMS = 4;
/** Two short turns can be alike by chance, so each is taken to have at least this many words. */
const MIN_SIZE = 12;
/** A user who takes something back says little, and means it. */
const MIN_SIZE_OF_ORDER = 3;
/** A sentence is about an earlier turn if one in so many of its words is that turn's, and may be if enough are. */
const TERMS_PER_NAMED = 4;
const ENOUGH_NAMED = 3;

interface Profile {
  /** Each telling term, with how much it counts. */
  terms: Map<string, number>;
  size: number;
}

/** What a turn takes back. */
interface Withdrawal {
  terms: string[];
  isFromUser: boolean;
}

function remembered<Value>(compute: (turn: Turn) => Value): (turn: Turn) => Value {
  const values = new WeakMap<Turn, Value>();
  return (turn) => (values.has(turn) ? values : values.set(turn, compute(turn))).get(turn) as Value;
}

export const profileOf = remembered(({ frames }): Profile => {
  const terms = new Map<string, number>();
  let size = 0;
  for (const frame of frames) {
    const all = frame.terms.split(' ', MAX_TERMS_PER_FRAME);
    for (let index = 1; index < all.length; index++) {
      const term = all[index] as string;
      if (term === ASKS || term === WITHDRAWS) break;
      if (term.length < 2 || terms.has(term)) continue;
      const specific = specificity(term);
      if (specific === WORKADAY_SPECIFICITY) continue;
      const weight = term.length < 3 ? SHORT_TERM : specific ** 3;
      terms.set(term, weight);
      size += weight;
    }
  }
  return { terms, size };
});

export const withdrawalOf = remembered(({ frames }): Withdrawal | undefined => {
  const withdrawing = frames.filter(({ terms }) => terms.includes(WITHDRAWS));
  if (withdrawing.length === 0) return undefined;
  return {
    terms: withdrawing.flatMap(({ terms }) => terms.trimEnd().split(` ${WITHDRAWS}`).slice(2)),
    isFromUser: withdrawing.some(({ author }) => author !== 'agent'),
  };
});

function cosine(a: Profile, b: Profile, minSize = 0): number {
  let shared = 0;
  a.terms.forEach((weight, term) => {
    if (b.terms.has(term)) shared += weight;
  });
  return shared && shared / Math.sqrt(Math.max(a.size, minSize) * Math.max(b.size, minSize));
}

/** A question, a remark and a decision may have the same words. */
const kindOf = ({ frames }: Turn) =>
  frames.map(({ standing, terms }) => `${standing}${terms.includes(ASKS)}`).join();

const lengthOf = ({ frames }: Turn) => frames.reduce((sum, { terms }) => sum + terms.length, 0);

export function isNearDuplicate(a: Turn, b: Turn): boolean {
  const [one, other] = [lengthOf(a), lengthOf(b)];
  if (Math.min(one, other) < NEAR_DUPLICATE ** 2 * Math.max(one, other) || kindOf(a) !== kindOf(b))
    return false;
  return cosine(profileOf(a), profileOf(b)) >= NEAR_DUPLICATE;
}

const sharesFile = (a: Turn, b: Turn) => lastOf(a).files?.some((file) => lastOf(b).files?.includes(file));

/** How surely `later` takes back what `earlier` said: 0, or a likeness above the least that counts. */
export function reversal(later: Turn, earlier: Turn): number {
  const withdrawal = withdrawalOf(later);
  const [first, last] = [later.frames[0] ?? later.frame, lastOf(earlier)];
  if (!withdrawal || first.at < last.at || lastOf(later).id === last.id) return 0;
  const { terms: withdrawn, isFromUser } = withdrawal;

  const then = profileOf(earlier);
  let named = 0;
  for (const term of withdrawn) named += then.terms.get(term) ?? 0;
  // "That rule is gone" names nothing, and then only the files can tell which rule it was.
  const isAboutIt = named >= Math.max(1, withdrawn.length / TERMS_PER_NAMED);
  if (!isAboutIt && named < ENOUGH_NAMED && !sharesFile(later, earlier)) return 0;
  // Only the user lays down a rule, or lifts one.
  if (!isFromUser && earlier.frames.some(({ standing }) => standing === 'rule')) return 0;

  const likeness =
    cosine(profileOf(later), then, isFromUser && isAboutIt ? MIN_SIZE_OF_ORDER : MIN_SIZE) +
    PER_WITHDRAWN_TERM * Math.min(named, MAX_WITHDRAWN_TERMS);
  return likeness >= REVERSAL ? likeness : 0;
}
