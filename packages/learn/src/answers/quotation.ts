// Finds a model's quotation in a session. Only its letters and digits must match, since a model drops Markdown and tidies spaces.
import { tokenize } from '@hive-mind/core';
import { type MemoryRecord, type Span, sentences } from '@hive-mind/shim-core/internal';
import { allOf, typedIn } from '../jobs/transcript.js';

/** In UTF-8, so that four Chinese characters are enough. */
const MIN_BYTES = 7;
const MAX_SENTENCES_CHARS = 300;

export interface Quotation extends Span {
  record: MemoryRecord;
  /** With the rest of their sentences if those are short, so that no "never" is left behind. */
  words: string;
  /** The user typed all of it. */
  isTyped: boolean;
}

/** A text's letters and digits, and where each of their code units stands in it. */
interface Letters {
  text: string;
  offsets: number[];
}

function lettersOf(text: string): Letters {
  const letters: Letters = { text: '', offsets: [] };
  for (const { 0: letter, index } of text.matchAll(/[\p{L}\p{N}]\p{M}*/gu)) {
    const folded = letter.normalize('NFKC').toLowerCase();
    letters.text += folded;
    for (let unit = 0; unit < folded.length; unit++) letters.offsets.push(index);
  }
  return letters;
}

export const overlaps = (one: Span, other: Span): boolean => one.start < other.end && other.start < one.end;

/** Gives the way to find every place where some words stand in these frames. */
export function quotationFinder(records: MemoryRecord[]): (quote: string) => Quotation[] {
  const texts = records.map((record) => ({
    record,
    all: allOf(record),
    ...lettersOf(allOf(record)),
    typed: typedIn(record),
  }));
  return (quote) => {
    const sought = lettersOf(quote).text;
    const isTelling =
      Buffer.byteLength(sought) >= MIN_BYTES && tokenize(quote).length > 0 && /\S\s+\S|[^ -~]/.test(quote);
    return texts.flatMap(({ record, all, text, offsets, typed }) => {
      const at = sought ? text.indexOf(sought) : -1;
      // A word or two is no evidence, unless it is all that was said, or the command that was typed.
      const isCommand = quote.startsWith('/') && all.startsWith(`${quote} `);
      if (at === -1 || !(isTelling || isCommand || sought === text)) return [];
      const matched = offsets.slice(at, at + sought.length);
      const span = { start: matched[0] ?? 0, end: (matched.at(-1) ?? 0) + 1 };
      const around = sentences(all).filter((sentence) => overlaps(sentence, span));
      const whole = all.slice(around[0]?.start, around.at(-1)?.end);
      return {
        ...span,
        record,
        words: whole.length <= MAX_SENTENCES_CHARS ? whole : all.slice(span.start, span.end).toWellFormed(),
        isTyped: matched.every((offset) => typed.some(({ start, end }) => start <= offset && offset < end)),
      };
    });
  };
}
