import type { Audience, Injection } from '@hive-mind/shim-core/internal';
import type { Memory } from '../memory.js';
import { lastOf, type Turn } from '../search/indexed-frames.js';
import { passageFinder } from '../search/passage.js';
import type { QueryTerm } from '../search/query.js';
import { recordsNumbered } from '../store/frames.js';
import { isOwnTurn } from './audience.js';
import { type Choice, choose, type Verdict } from './choose.js';
import { compose, type Quote } from './compose.js';

const MAX_PASSAGE_CHARS = 700;
/** A question is quoted only so that its answer makes sense, and a replaced turn only to say what changed. */
const ASIDE_SHARE = 0.4;

function quoteTurn({ store, frames }: Turn, terms: QueryTerm[], share: number): Quote[] {
  return recordsNumbered(
    store,
    frames.map(({ no }) => no),
  ).map((record, index) => {
    const isAside = index < frames.length - 1 && record.importance === 'temporary';
    const own = isAside ? Math.min(share, ASIDE_SHARE) : share;
    return { record, share: own, locate: passageFinder(record.content, terms) };
  });
}

/** The later turn leads, and the earlier one is never given without it. */
function quoteChoice({ match, replacement }: Choice, terms: QueryTerm[], share: number): Quote[] {
  if (!replacement) return quoteTurn(match, terms, share);
  const [now, then] = [lastOf(replacement).id, lastOf(match).id];
  return [
    ...quoteTurn(replacement, terms, share).map((quote) =>
      quote.record.id === now ? { ...quote, replaces: then } : quote,
    ),
    ...quoteTurn(match, terms, ASIDE_SHARE * share)
      .filter(({ record }) => record.id === then || record.importance !== 'temporary')
      .map((quote) => ({ ...quote, replacedBy: now })),
  ];
}

export function quoteVerdict(
  memory: Memory,
  audience: Audience,
  { query, chosen, best, bar }: Verdict,
  maxBytes: number,
): Injection | undefined {
  const held = query.terms.filter(({ postings }) => postings.some((list) => list.length > 0));
  const isKnown = ({ record }: Quote) =>
    audience.seen.includes(record.id) ||
    isOwnTurn(audience, record.host, record.session_id, Date.parse(record.created_at));

  // Turns already injected keep their places among the chosen, so that a repeated prompt does not dig up weaker ones.
  const quoted = new Map<string, Quote>();
  const groups = chosen.flatMap((choice) => {
    const quotes = quoteChoice(choice, held, choice.match.score / (best?.score ?? 1));
    for (const quote of quotes) quote.match = { score: choice.match.score, bar };
    const isOldNews = quotes.some((quote) => quote.replaces && isKnown(quote));
    const fresh = quotes.filter((quote) => {
      const earlier = quoted.get(quote.record.id);
      if (earlier) earlier.replaces ??= quote.replaces;
      else if (!isOldNews && !isKnown(quote)) return quoted.set(quote.record.id, quote);
      return false;
    });
    return fresh.length > 0 ? [fresh] : [];
  });
  return compose({ groups, maxPassageChars: MAX_PASSAGE_CHARS, maxBytes, dataDir: memory.dataDir });
}

/** The past turns that bear on a prompt or, far more often, nothing. */
export function recall(
  memory: Memory,
  audience: Audience,
  prompt: string,
  maxBytes: number,
): Injection | undefined {
  return quoteVerdict(memory, audience, choose(memory, audience, prompt), maxBytes);
}
