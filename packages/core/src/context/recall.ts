import type { Audience, Injection, Kind, Span } from '@hive-mind/shim-core/internal';
import { standInsOf } from '../facts/stand-ins.js';
import { withMarks } from '../ground/marks.js';
import type { Memory, View } from '../memory.js';
import type { Turn } from '../search/indexed-frames.js';
import { passageFinder } from '../search/passage.js';
import { isKnown, type QueryTerm } from '../search/query.js';
import { tokenize } from '../search/tokenizer.js';
import { recordsNumbered } from '../store/frames.js';
import { isOwnTurn, viewsFor } from './audience.js';
import { choose, type Verdict } from './choose.js';
import { compose, type Quote } from './compose.js';
import { asksWhatWasDone, periodAskedAbout, workDuring } from './periods.js';
import { quoteLearned } from './recall-learned.js';
import { namesATopic } from './session-cards.js';

const MAX_PASSAGE_CHARS = 400;
/** A question is quoted only so that its answer makes sense, and a replaced frame only to say what changed. */
const ASIDE_SHARE = 0.35;

const STAND_ALONE: Kind[] = ['failure', 'commit'];

/** The frame that matched, with the prompt that it answers or the reply that answers it. */
function quoteTurn({ store, frames, frame }: Turn, terms: QueryTerm[]): Quote[] {
  const other = frames.find(
    ({ id, kind, turn }) => (frame.kind === 'reply' ? id === turn : kind === 'reply') && id !== frame.id,
  );
  const pair = frames.filter(
    (each) => each === frame || (each === other && !STAND_ALONE.includes(frame.kind)),
  );
  const records = recordsNumbered(
    store,
    pair.map(({ no }) => no),
  );
  return records.flatMap((record, index) => {
    const isAside = index < records.length - 1 && record.importance === 'temporary';
    if (record.id !== frame.id && (record.importance === 'normal' || !namesATopic(record))) return [];
    return { record, share: isAside ? ASIDE_SHARE : 1, locate: passageFinder(record.content, terms) };
  });
}

/** A prompt that was recalled for something other than its edited rule is quoted without that rule. */
function besideEdit(quote: Quote, { start, end }: Span, terms: QueryTerm[]): Quote | undefined {
  const { content } = quote.record;
  const held = (text: string) =>
    tokenize(text).filter((word) => terms.some((term) => term.telling && term.text === word)).length;
  const [before, after] = [content.slice(0, start).trimEnd(), content.slice(end).trimStart()];
  if (held(content.slice(start, end)) > 0 || !(before || after)) return undefined;
  return before && held(before) >= held(after)
    ? { ...quote, end: before.length, locate: passageFinder(before, terms) }
    : { ...quote, locate: (chars) => content.length - after.length + passageFinder(after, terms)(chars) };
}

/** What stands now leads, and what gave way is never quoted without it. */
function withStandIn(views: View[], quotes: Quote[], terms: QueryTerm[]): Quote[] {
  const standIns = standInsOf(
    views,
    quotes.map(({ record }) => record),
  );
  const later = new Map<string, Quote>();
  const marked = quotes.map((quote) => {
    const { record, start, oldStart, edited } = standIns.get(quote.record) ?? {};
    if (!record) return quote;
    const rest = edited && besideEdit(quote, edited, terms);
    if (rest) return rest;
    if (!later.has(record.id))
      later.set(record.id, { record, replaces: quote.record.id, locate: () => start ?? 0 });
    return {
      ...quote,
      replacedBy: record.id,
      share: ASIDE_SHARE,
      locate: oldStart === undefined ? quote.locate : () => oldStart,
    };
  });
  return [...later.values(), ...marked];
}

export function quoteVerdict(
  memory: Memory,
  audience: Audience,
  { views, query, chosen, bar }: Verdict,
  maxBytes: number,
): Injection | undefined {
  if (chosen.length === 0) return undefined;
  const held = query.terms.filter(isKnown);
  const isTold = ({ record }: Quote) =>
    audience.seen.includes(record.id) ||
    isOwnTurn(audience, record.host, record.session_id, Date.parse(record.created_at));
  // Turns already injected keep their places among the chosen, so that a repeated prompt does not dig up weaker ones.
  const quoted = new Map<string, Quote>();
  const groups = chosen.flatMap((match) => {
    const learned = quoteLearned(views, match, audience.seen);
    const quotes = withStandIn(views, learned ?? quoteTurn(match, held), held);
    for (const quote of quotes) quote.match = { score: match.score, bar };
    const isOldNews = quotes.some((quote) => quote.replaces && isTold(quote));
    const fresh = quotes.filter((quote) => {
      const earlier = quoted.get(quote.record.id);
      if (earlier) earlier.replaces ??= quote.replaces;
      else if (!isOldNews && !isTold(quote)) return quoted.set(quote.record.id, quote);
      return false;
    });
    return fresh.length > 0 ? [fresh] : [];
  });
  return compose({
    groups: withMarks(memory.dataDir, audience.project, groups),
    maxPassageChars: MAX_PASSAGE_CHARS,
    maxBytes,
    dataDir: memory.dataDir,
  });
}

/** The answer to a prompt that asks what was done in some period, if this is one. */
export function quotePeriod(
  memory: Memory,
  audience: Audience,
  prompt: string,
  maxBytes: number,
): { injection?: Injection } | undefined {
  if (!asksWhatWasDone(prompt)) return undefined;
  const views = viewsFor(memory, audience);
  const period = periodAskedAbout(views, prompt);
  if (!period) return undefined;
  const groups = workDuring(views, audience, period)
    .map((card) => card.filter(({ record }) => !audience.seen.includes(record.id)))
    .filter((card) => card.length > 0);
  return {
    injection: compose({ groups, maxPassageChars: MAX_PASSAGE_CHARS, maxBytes, dataDir: memory.dataDir }),
  };
}

/** The past turns that bear on a prompt or, far more often, nothing. */
export function recall(
  memory: Memory,
  audience: Audience,
  prompt: string,
  maxBytes: number,
): Injection | undefined {
  const sessions = quotePeriod(memory, audience, prompt, maxBytes);
  return sessions
    ? sessions.injection
    : quoteVerdict(memory, audience, choose(memory, audience, prompt), maxBytes);
}
