import type { Period } from './dates.js';
import { isFunctionWord } from './inflection.js';
import { type Condition, postingsOf, quoted, type Range } from './postings.js';
import { analyseWords } from './tokenizer.js';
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
  /** What the postings were narrowed by. */
  among?: Condition;
}

/** What is asked stands before or after a long paste. */
export function readablePart(text: string): string {
  if (text.length <= 2 * READ_CHARS_PER_END) return text;
  return `${text.slice(0, READ_CHARS_PER_END)} ${text.slice(-READ_CHARS_PER_END)}`;
}

interface Wanted {
  text: string;
  /** How much it could say. */
  worth: number;
  telling: boolean;
  base?: string;
}

/** The distinct terms of a text, in order. */
function chooseTerms(text: string): Wanted[] {
  const wanted = new Map<string, Wanted>();
  for (const { word, terms, base } of analyseWords(readablePart(text))) {
    const share = terms.length > 1 ? PART_OF_A_WORD : 1;
    for (const term of terms) {
      const specific = isFunctionWord(word.toLowerCase()) ? WORKADAY_SPECIFICITY : specificity(term);
      const worth = Math.max(share * specific, wanted.get(term)?.worth ?? 0);
      const telling = specific > WORKADAY_SPECIFICITY;
      wanted.set(term, { text: term, worth, telling, base: telling ? base : undefined });
    }
  }
  const all = [...wanted.values()];
  const kept = all.length > MAX_TERMS ? all.filter(({ telling }) => telling) : all;
  return kept.length > MAX_TERMS ? [...kept.slice(0, MAX_TERMS / 2), ...kept.slice(-MAX_TERMS / 2)] : kept;
}

type Form = Wanted & Pick<QueryTerm, 'postings'>;

const findsMore = (one: Form, other: Form) =>
  one.postings.some((list, at) => {
    const known = new Set(other.postings[at]);
    return list.some((offset) => !known.has(offset));
  });

/** A word is sought as it is written, by its base, or by both if each finds frames that the other does not. */
function usefulForms(written: Form, base: Form | undefined): Form[] {
  if (!base || !findsMore(base, written)) return [written];
  if (!findsMore(written, base)) return [base];
  return [written, base].map((form) => ({ ...form, worth: PART_OF_A_WORD * form.worth }));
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
  const sought = chosen.flatMap(({ text, base }) => (base ? [text, base] : [text]));
  const found = ranges.map((range) => postingsOf(range, sought.map(quoted), depth, among));
  const formOf = (term: Wanted, text: string): Form => ({
    ...term,
    text,
    postings: found.map((lists) => lists[sought.indexOf(text)] ?? []),
  });
  const forms = chosen.flatMap((term) =>
    usefulForms(formOf(term, term.text), term.base ? formOf(term, term.base) : undefined),
  );
  const frames = ranges.reduce((sum, { first, last }) => sum + last - first, PRIOR_FRAMES);

  const terms = forms.map(({ text, worth, telling, postings }) => {
    const held = ranges.reduce(
      (sum, range, at) => sum + estimateHolders(postings[at] ?? [], range, depth),
      0,
    );
    const rarity = (Math.log(frames / Math.max(1, held)) / Math.log(frames)) ** RARITY_EXPONENT;
    return { text, telling, postings, weight: Math.min(MAX_RARITY, rarity) * worth };
  });
  return { ranges, terms, frames, depth, period, among };
}

export const weightOf = (terms: QueryTerm[]): number => terms.reduce((sum, term) => sum + term.weight, 0);

/** Whether any frame holds the term. */
export const isKnown = ({ postings }: QueryTerm): boolean => postings.some((list) => list.length > 0);

/** The most weight that any one of some frames holds, going by the postings. */
export function mostHeldBy({ terms, ranges }: Query, framesOf: (range: Range) => number[]): number {
  let most = 0;
  for (const [at, range] of ranges.entries()) {
    const held = new Map(framesOf(range).map((no) => [no - range.first, 0]));
    if (held.size === 0) continue;
    for (const { postings, weight } of terms)
      for (const offset of postings[at] ?? []) {
        const sum = held.get(offset);
        if (sum === undefined) continue;
        held.set(offset, sum + weight);
        most = Math.max(most, sum + weight);
      }
  }
  return most;
}
