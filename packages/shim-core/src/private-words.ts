// A model repeats what it is told. So the words that were inside <private> tags are masked for the rest of the session.
import { shortHash } from './hash.js';
import { PRIVATE_MARK, scrub, splitPrivate } from './redaction.js';

/** A run of this many words is masked even if each of them is common. */
const PHRASE_WORDS = 3;
/** A word this long is also looked for at either end of a longer one, as in `-phunter2`. */
const AFFIX_CHARS = 4;
const MAX_WORD_CHARS = 128;
/** More than this cannot be learned within a hook's time, so every word is masked from then on. */
const MAX_PRIVATE_CHARS = 200_000;
const EVERY_WORD = '*';

/** Alone, these give nothing away. The first three are our own marks. */
const COMMON = `private redacted truncated about after again all also and any are back because been before being both but can
could did does doing done down each for from get had has have her here him his how into its just let like made make may more most
much must need new not now off once one only other our out over own please same see she should some still such than that the their
them then there these they this those through too two under until use used very want was way well were what when where which while
who why will with would yes you your`;

/** Scripts that have no spaces count each character as a word. */
function wordsIn(text: string): { word: string; start: number; end: number }[] {
  const words = text.matchAll(
    /[\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7a3]|[A-Za-z0-9\u00c0-\u0dff\u0f00-\u1fff]+/g,
  );
  return [...words].map(({ 0: word, index }) => ({
    word: word.normalize().toLowerCase(),
    start: index,
    end: index + word.length,
  }));
}

const hashOf = (...words: string[]) => shortHash('private', ...words).slice(0, 9);

/** It holds only hashes, so that it can be kept in a file. */
export class PrivateWords {
  private readonly hashes: Set<string>;
  /** Those of them that have masked something. */
  readonly met = new Set<string>();

  constructor(hashes: string[] = []) {
    this.hashes = new Set(hashes);
  }

  /** Gives the hashes that this text adds. A word that it also says outside the tags is no secret. */
  learn(text: string): string[] {
    const { kept, hidden } = splitPrivate(text);
    if (hidden.length === 0) return [];
    const open = new Set([...COMMON.split(/\s/), ...wordsIn(kept).map(({ word }) => word)]);
    const isTelling = (word: string) => !open.has(word) && word.length >= (/\d/.test(word) ? 2 : 3);
    const hashesOf = (part: string) => {
      const words = wordsIn(part).map(({ word }) => word);
      const length = Math.min(PHRASE_WORDS, words.length);
      const phrases = words.slice(length - 1).map((_, at) => hashOf(...words.slice(at, at + length)));
      return [...phrases, ...words.filter(isTelling).map((word) => hashOf(word))];
    };
    const found = hidden.join('').length > MAX_PRIVATE_CHARS ? [EVERY_WORD] : hidden.flatMap(hashesOf);
    const added = [...new Set(found)].filter((hash) => !this.hashes.has(hash));
    for (const hash of added) this.hashes.add(hash);
    return added;
  }

  get isEmpty(): boolean {
    return this.hashes.size === 0;
  }

  mask(text: string): string {
    if (this.isEmpty) return text;
    const found = wordsIn(text);
    const words = found.map(({ word }) => word);
    let masked = '';
    let from = 0;
    let until = -1;
    for (const [at, { start, end }] of found.entries()) {
      const followsMask = at > 0 && at <= until;
      until = Math.max(until, at + this.matchAt(words, at));
      if (at >= until) continue;
      // Neighbours become one mask, so that the punctuation between them goes too.
      if (!followsMask || from === 0) masked += text.slice(from, start) + PRIVATE_MARK;
      from = end;
    }
    return masked + text.slice(from);
  }

  /** For a text that is still to be redacted. A mask could break up a secret, so those are taken out first. */
  maskRaw(text: string): string {
    return this.mask(text) === text ? text : this.mask(scrub(text));
  }

  /** How many words, from this one on, were private. */
  private matchAt(words: string[], at: number): number {
    for (let length = Math.min(PHRASE_WORDS, words.length - at); length > 0; length--)
      if (this.meets(hashOf(...words.slice(at, at + length)))) return length;
    const word = words[at] ?? '';
    for (let length = AFFIX_CHARS; length < Math.min(word.length, MAX_WORD_CHARS); length++)
      if ([word.slice(0, length), word.slice(-length)].some((part) => this.meets(hashOf(part)))) return 1;
    return Number(this.meets(EVERY_WORD));
  }

  private meets(hash: string): boolean {
    if (this.hashes.has(hash)) this.met.add(hash);
    return this.hashes.has(hash);
  }
}
