// Chooses the words of a frame that a page quotes.

import { type MemoryRecord, type Span, sentences, summarize } from '@hive-mind/shim-core/internal';
import { proseOf } from '../graph/find-mentions.js';

const MAX_CHARS = 340;
/** A quotation takes in the next sentence until it is this long. */
const ENOUGH_CHARS = 130;
/** "Yes." and "Your eyes are right." open a reply and say nothing. */
const MIN_OPENING_CHARS = 30;
const MIN_ALONE_CHARS = 40;

const LEANS_BACK = /^(?:It|Its|They|That|This|These|Those|Both|So|Then|The same)\b/;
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
