import { stem } from 'porter2';
import { baseOf, mayBeForeign } from './inflection.js';
import { STOP_WORDS } from './stop-words.js';

/** Stored with the index, which is rebuilt when this changes. */
export const TOKENIZER_VERSION = 2;

// Plain ranges: `\p{L}` takes 2 ms to compile, and its meaning moves with Node's Unicode version.
const UNSPACED =
  '\\u0e00-\\u0eff\\u1780-\\u17ff\\u3005\\u3040-\\u30fa\\u30fc-\\u9fff\\uac00-\\ud7a3\\uf900-\\ufaff';
const LETTER =
  'A-Za-z0-9\\u00c0-\\u00d6\\u00d8-\\u00f6\\u00f8-\\u0963\\u0966-\\u0dff\\u1000-\\u177f\\u1e00-\\u1fff';
const WORD = `[${LETTER}]+(?:[_-]+[${LETTER}]+)*|[${UNSPACED}]+`;
/** The same, for text that needs no more. It compiles in a tenth of the time. */
const ASCII_WORD = /[A-Za-z0-9]+(?:[_-]+[A-Za-z0-9]+)*/g;
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`);
const PART_BOUNDARY = /[_-]+|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;
const MAX_TERM_CHARS = 64;
const MAX_CACHED_WORDS = 20_000;

/** Full-width forms become plain ones and accents go. Composing again keeps Hangul and kana whole. */
function fold(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .replaceAll('ß', 'ss');
}

function bigrams(run: string): string[] {
  return run.length === 1 ? [run] : Array.from({ length: run.length - 1 }, (_, i) => run.slice(i, i + 2));
}

/** Porter2 takes "queued" to "queu", but leaves "queue". */
function stemOf(word: string): string {
  const stemmed = stem(word);
  return stemmed.endsWith('ueue') ? stemmed.slice(0, -1) : stemmed;
}

/** An identifier counts both joined and split, so `getUserById` and `get_user_by_id` match. */
function analyse(word: string): string[] {
  if (word > '~' && STARTS_UNSPACED.test(word)) return bigrams(word);
  const tail = word.slice(1);
  const isPlain = tail === tail.toLowerCase() && !tail.includes('_') && !tail.includes('-');
  const parts = isPlain ? [word] : word.split(PART_BOUNDARY);
  return (parts.length > 1 ? [parts.join(''), ...parts] : parts)
    .map((part) => part.toLowerCase())
    .filter((part) => part.length <= MAX_TERM_CHARS && !STOP_WORDS.has(part))
    .map(stemOf);
}

function wordsOf(text: string): string[] {
  const isAscii = Buffer.byteLength(text) === text.length;
  return (isAscii ? text.match(ASCII_WORD) : fold(text).match(new RegExp(WORD, 'g'))) ?? [];
}

const cache = new Map<string, string[]>();

/** A term holds only letters and digits. */
function termsOf(word: string): string[] {
  let terms = cache.get(word);
  if (!terms) {
    if (cache.size > MAX_CACHED_WORDS) cache.clear();
    terms = analyse(word);
    cache.set(word, terms);
  }
  return terms;
}

function termsIn(words: string[]): string[] {
  const terms: string[] = [];
  for (const word of words) for (const term of termsOf(word)) terms.push(term);
  return terms;
}

export const tokenize = (text: string): string[] => termsIn(wordsOf(text));

/** An identifier has no base. */
const baseIn = (word: string, isForeign: boolean) =>
  (isForeign || word > '~') && termsOf(word).length === 1 ? baseOf(word, isForeign) : undefined;

/** What a query looks for, word by word. */
export function analyseWords(text: string): { word: string; terms: string[]; base?: string }[] {
  const words = wordsOf(text);
  const isForeign = mayBeForeign(words);
  return words.map((word) => ({ word, terms: termsOf(word), base: baseIn(word, isForeign) }));
}

/** What the index holds for a text: its terms, and then the bases of its words. */
export function termsAndBases(text: string): string[] {
  const words = wordsOf(text);
  const [terms, isForeign] = [termsIn(words), mayBeForeign(words)];
  for (const word of words) {
    const base = baseIn(word, isForeign);
    if (base) terms.push(base);
  }
  return terms;
}

/** The index holds pairs of such characters, so it cannot find one alone. */
export const isLoneIdeograph = (term: string): boolean => term.length === 1 && STARTS_UNSPACED.test(term);
