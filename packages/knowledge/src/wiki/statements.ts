// Chooses the words of a frame that a page quotes.

import {
  isQuestion,
  type Kind,
  type MemoryRecord,
  roleOf,
  type Span,
  sentences,
  summarize,
  typedSentences,
} from '@hive-mind/shim-core/internal';
import { proseOf } from '../graph/find-mentions.js';

const MAX_CHARS = 340;
/** A quotation takes in the next sentence until it is this long. */
const ENOUGH_CHARS = 130;
/** "Yes." and "Your eyes are right." open a reply and say nothing. */
const MIN_OPENING_CHARS = 30;
const MIN_ALONE_CHARS = 40;

const LEANS_BACK = /^(?:It|Its|They|That|This|These|Those|Both|So|Then|The same)\b/;
/** Tool output states nothing, and the others only repeat earlier turns, which may since have been corrected or dismissed. */
const UNQUOTED: Kind[] = ['failure', 'summary', 'title', 'fact'];

/** Some words of a frame, and where they are in it. */
export interface Statement extends Span {
  record: MemoryRecord;
  words: string;
}

/** What a user typed is no Markdown, and keeps its stars. */
export function withoutMarks(words: string, kind: Kind): string {
  const item = words.replace(/^[-*] /, '');
  return isMarkdown(kind) ? item.replace(/(`[^`]*`)|\*\*|(?<![^\s…])#{1,6} /g, '$1') : item;
}

const isMarkdown = (kind: Kind) => roleOf(kind) !== 'user' && !['note', 'correction'].includes(kind);

/** Sentences that can stand alone: no headings, table rows, code or introductions to a list, and nothing pasted. */
function statementsIn({ content, kind, undone }: MemoryRecord): Span[] {
  if (undone || UNQUOTED.includes(kind)) return [];
  const prose = proseOf(content);
  const typed = roleOf(kind) === 'user' ? typedSentences(content.slice(0, prose.length)) : undefined;
  return sentences(prose)
    .filter(({ start }) => typed?.some((span) => span.start <= start && start < span.end) ?? true)
    .filter(({ start, end }) => !/^[|#]|^\d+\.$|^\*\*[^*]*\*\*$|:\**$/.test(content.slice(start, end)));
}

function quoteFrom(record: MemoryRecord, all: Span[], first: Span, enough = ENOUGH_CHARS): Statement {
  const [{ content }, { start }] = [record, first];
  let { end } = first;
  for (const next of all.slice(all.indexOf(first) + 1)) {
    const follows = content.slice(end, next.start) === ' ' && next.end - start <= MAX_CHARS;
    if (!follows || end - start >= enough) break;
    end = next.end;
  }
  return {
    record,
    start,
    end,
    words: summarize(withoutMarks(content.slice(start, end), record.kind), MAX_CHARS),
  };
}

export function opening(record: MemoryRecord): Statement | undefined {
  const all = statementsIn(record);
  const first = all.find(({ start, end }) => end - start >= MIN_OPENING_CHARS) ?? all[0];
  return first && quoteFrom(record, all, first);
}

/** "It is gone" needs the sentence before it. So does a very short one, such as "Never again please." */
function quoteAround(record: MemoryRecord, all: Span[], sentence: Span, enough: number): Statement {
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
export function statementAt(record: MemoryRecord, spans: Span[]): Statement | undefined {
  const { content } = record;
  const all = statementsIn(record);
  const found = all.find(
    ({ start, end }) =>
      !isQuestion(content.slice(start, end)) && spans.some((span) => span.start >= start && span.end <= end),
  );
  return found && quoteAround(record, all, found, ENOUGH_CHARS / 2);
}
