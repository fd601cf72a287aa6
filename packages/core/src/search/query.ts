import type { Period } from './dates.js';
import { type Condition, postingsOf, quoted, type Range } from './postings.js';
import { tokenizeWords } from './tokenizer.js';
import { specificity, WORKADAY_SPECIFICITY } from './vocabulary.js';

/** These bound the work of a search, whatever the size of the prompt. */
const MAX_TERMS = 32;
const READ_CHARS_PER_END = 700;

/** An identifier gives several terms, and is still one word. */
const PART_OF_A_WORD = 0.6;
/** In a young project every word looks common. Counting frames that do not hold it keeps weights steady. */
const PRIOR_FRAMES = 50;
/** A word in a tenth of a project's frames says almost nothing, so weight falls more steeply than in BM25. */
const RARITY_EXPONENT = 1.5;
/** Being the only frame with a word is often chance, so rarity counts only up to here. */
const MAX_RARITY = 0.75;

export interface QueryTerm {
  text: string;
  /** Highest for a specific word that few frames hold, falling towards 0 for one that they all do. */
  weight: number;
  /** It says more than what people say to any agent. */
  telling: boolean;
  /** For each range, the offsets of the newest frames that hold the term. */
  postings: number[][];
}

export interface Query {
  ranges: Range[];
  terms: QueryTerm[];
  /** How many frames the terms were weighed against. */
  frames: number;
  /** How many postings were read for a term at most. */
  depth: number;
  period?: Period;
}

/** What is asked stands before or after a long paste. */
export function readablePart(text: string): string {
  if (text.length <= 2 * READ_CHARS_PER_END) return text;
  return `${text.slice(0, READ_CHARS_PER_END)} ${text.slice(-READ_CHARS_PER_END)}`;
}

/** The distinct terms of a text in order, each with how much it could say. */
function chooseTerms(text: string) {
  const shares = new Map<string, number>();
  for (const terms of tokenizeWords(readablePart(text))) {
    const share = terms.length > 1 ? PART_OF_A_WORD : 1;
    for (const term of terms) shares.set(term, Math.max(share, shares.get(term) ?? 0));
  }
  const all = [...shares].map(([text, share]) => {
    const specific = specificity(text);
    return { text, worth: share * specific, telling: specific > WORKADAY_SPECIFICITY };
  });
  const kept = all.length > MAX_TERMS ? all.filter(({ telling }) => telling) : all;
  return kept.length > MAX_TERMS ? [...kept.slice(0, MAX_TERMS / 2), ...kept.slice(-MAX_TERMS / 2)] : kept;
}

/** Past `depth`, how far back the newest holders reach tells how common the term is. */
function estimateHolders(postings: number[], { first, last }: Range, depth: number): number {
  if (postings.length < depth) return postings.length;
  return (depth * (last - first)) / (last - first - (postings.at(-1) ?? 0) + 1);
}

export function lookUpQuery(
  ranges: Range[],
  text: string,
  depth: number,
  period?: Period,
  among?: Condition,
): Query {
  const chosen = chooseTerms(text);
  const expressions = chosen.map((term) => quoted(term.text));
  const found = ranges.map((range) => postingsOf(range, expressions, depth, among));
  const frames = ranges.reduce((sum, { first, last }) => sum + last - first, PRIOR_FRAMES);

  const terms = chosen.map(({ text, worth, telling }, index) => {
    const postings = found.map((lists) => lists[index] ?? []);
    const held = ranges.reduce(
      (sum, range, at) => sum + estimateHolders(postings[at] ?? [], range, depth),
      0,
    );
    const rarity = (Math.log(frames / Math.max(1, held)) / Math.log(frames)) ** RARITY_EXPONENT;
    return { text, telling, postings, weight: Math.min(MAX_RARITY, rarity) * worth };
  });
  return { ranges, terms, frames, depth, period };
}

export const weightOf = (terms: QueryTerm[]): number => terms.reduce((sum, term) => sum + term.weight, 0);
