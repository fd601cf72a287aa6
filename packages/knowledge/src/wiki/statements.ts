// Chooses the words of a frame that a page quotes.

import { markers, WITHDRAWS } from '@hive-mind/core';
import {
  findSignal,
  type MemoryRecord,
  type Span,
  sentences,
  summarize,
} from '@hive-mind/shim-core/internal';
import { proseOf } from '../graph/find-mentions.js';

const MAX_CHARS = 340;
/** A quotation takes in the next sentence until it is this long. */
const ENOUGH_CHARS = 130;
/** "Yes." and "Your eyes are right." open a reply and say nothing. */
const MIN_OPENING_CHARS = 30;
const MIN_ALONE_CHARS = 40;

const LEANS_BACK = /^(?:It|Its|They|That|This|These|Those|Both|So|Then|The same)\b/;
const LASTING = /\w,? (?:now|must|no longer)\b|` (?:now|must)\b|\b(?:is|are) (?:always|never)\b/;
/** The state of the work, and what is only asked, proposed or supposed. */
const PASSING =
  /\?$|\b(?:pass(?:es|ing)?|green|clean(?:ly)?|compiles|match(?:es)?|agrees?|commit(?:ted|s)?|pushed|merged|would|could|might|(?:for|right|just|until) now|must (?:have|be) (?:been|why)|let me|I(?:['’]ll| will| can))\b/i;

const plain = (markdown: string) => markdown.replace(/^[-*] /, '').replace(/(`[^`]*`)|\*\*/g, '$1');

/** Sentences that can stand alone: no headings, table rows, code or introductions to a list. */
function statementsIn(content: string): Span[] {
  return sentences(proseOf(content)).filter(
    ({ start, end }) => !/^[|#]|^\d+\.$|^\*\*[^*]*\*\*$|:\**$/.test(content.slice(start, end)),
  );
}

function quoteFrom({ content }: MemoryRecord, all: Span[], first: Span, enough = ENOUGH_CHARS): string {
  let { end } = first;
  for (const next of all.slice(all.indexOf(first) + 1)) {
    const follows = content.slice(end, next.start) === ' ' && next.end - first.start <= MAX_CHARS;
    if (!follows || end - first.start >= enough) break;
    end = next.end;
  }
  return summarize(plain(content.slice(first.start, end)), MAX_CHARS);
}

function openingOf(all: Span[]): Span | undefined {
  return all.find(({ start, end }) => end - start >= MIN_OPENING_CHARS) ?? all[0];
}

export function opening(record: MemoryRecord): string {
  const all = statementsIn(record.content);
  const first = openingOf(all);
  return first ? quoteFrom(record, all, first) : record.summary;
}

/** "It is gone" needs the sentence before it. So does a very short one, such as "Never again please." */
function quoteAround(record: MemoryRecord, all: Span[], sentence: Span, enough: number): string {
  const { content } = record;
  const before = all[all.indexOf(sentence) - 1];
  const words = content.slice(sentence.start, sentence.end);
  const leans = LEANS_BACK.test(words) || words.length < MIN_ALONE_CHARS;
  const isJoined =
    before && content.slice(before.end, sentence.start) === ' ' && sentence.end - before.start <= MAX_CHARS;
  const first = leans && isJoined ? before : sentence;
  return quoteFrom(record, all, first, Math.max(sentence.end - first.start, enough));
}

/** Where it states its rule or decision, or takes another back. */
export function ruling(record: MemoryRecord): string {
  const { content, role } = record;
  if (role === 'note') return summarize(content, MAX_CHARS);
  const all = statementsIn(content);
  const signal = findSignal(content, role);
  const found = all.find(({ start, end }) =>
    signal ? start === signal.start : markers(content.slice(start, end), role).includes(WITHDRAWS),
  );
  const opened = opening(record);
  if (!found) return opened;
  const quoted = quoteAround(record, all, found, ENOUGH_CHARS);
  if (role === 'user' || signal) return quoted;
  // A reply says first what stands now, and only later what has gone.
  const gone = plain(content.slice(found.start, found.end));
  if (found.start <= (openingOf(all)?.start ?? 0)) return quoted;
  return opened.includes(gone) ? opened : `${opened} … ${summarize(gone, MAX_CHARS)}`;
}

/** Where a reply says how things work from now on, if it does. */
export function outcome(record: MemoryRecord): string | undefined {
  const all = statementsIn(record.content);
  const found = all.find(({ start, end }) => {
    const words = record.content.slice(start, end).replace(/`[^`]*`/g, '`');
    return LASTING.test(words) && !PASSING.test(words);
  });
  return found && quoteAround(record, all, found, ENOUGH_CHARS);
}

/** The first statement that holds one of `spans`. A question states nothing. */
export function statementAt(record: MemoryRecord, spans: Span[]): string | undefined {
  const { content } = record;
  const all = statementsIn(content);
  const found = all.find(
    ({ start, end }) =>
      content[end - 1] !== '?' && spans.some((span) => span.start >= start && span.end <= end),
  );
  return found && quoteAround(record, all, found, ENOUGH_CHARS / 2);
}
