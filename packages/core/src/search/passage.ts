import {
  type MemoryRecord,
  passageFrom,
  quotePassage,
  type Span,
  sentences,
} from '@hive-mind/shim-core/internal';
import { BASE } from './markers.js';
import { termsAndBases, tokenize } from './tokenizer.js';

const SHOWN_CHARS = 240;
/** A sentence further into a passage counts for less, so the passage opens with what answers. */
const FADE_PER_SENTENCE = 0.85;
/** A message usually opens with its conclusion, so a later passage must be clearly better. */
const OPENING_BONUS = 1.3;

interface Wanted {
  text: string;
  weight: number;
}

interface Sentence extends Span {
  held: Wanted[];
}

function sentencesHolding(text: string, terms: Wanted[]): Sentence[] {
  // A stem is the start of its word, but for a last letter that stemming wrote. That spares ASCII the tokeniser.
  const starts = terms.map(({ text }) =>
    text.endsWith(BASE) || (text.length > 3 && 'ie'.includes(text.slice(-1))) ? text.slice(0, -1) : text,
  );
  return sentences(text).map(({ start, end }) => {
    const sentence = text.slice(start, end);
    const words =
      Buffer.byteLength(sentence) > sentence.length ? tokenize(sentence).join(' ') : sentence.toLowerCase();
    return { start, end, held: terms.filter((_, index) => words.includes(starts[index] as string)) };
  });
}

/** The weight of the distinct terms in the passage that opens with the first of `run`. */
function weightFrom(run: Sentence[], first: number, chars: number): number {
  const limit = (run[first]?.start ?? 0) + chars;
  const counted: Wanted[] = [];
  let weight = 0;
  for (let at = first; at === first || (run[at]?.end ?? Number.POSITIVE_INFINITY) <= limit; at++) {
    for (const term of run[at]?.held ?? []) {
      if (counted.includes(term)) continue;
      counted.push(term);
      weight += term.weight * FADE_PER_SENTENCE ** (at - first);
    }
  }
  return first === 0 ? weight * OPENING_BONUS : weight;
}

/** Gives where to start quoting `text` so that a passage of some length holds the most of `terms`. */
export function passageFinder(text: string, terms: Wanted[]): (chars: number) => number {
  let run: Sentence[] | undefined;
  return (chars) => {
    if (text.length <= chars) return 0;
    run ??= sentencesHolding(text, terms);
    let best = { start: 0, weight: 0 };
    for (let first = 0; first < run.length; first++) {
      const { start, held } = run[first] as Sentence;
      const weight = first === 0 || held.length > 0 ? weightFrom(run, first, chars) : 0;
      if (weight > best.weight) best = { start: first === 0 ? 0 : start, weight };
    }
    return best.start;
  };
}

/** The part of a hit that shows a person why it was found. */
export function matchingSpan(content: string, query: string, chars = SHOWN_CHARS): Span {
  const terms = termsAndBases(query).map((text) => ({ text, weight: 1 }));
  return passageFrom(content, passageFinder(content, terms)(chars), chars);
}

export const matchingPassage = ({ content }: MemoryRecord, query: string, chars?: number): string =>
  quotePassage(content, matchingSpan(content, query, chars));
