// Whether one sentence takes back another. It must name the very thing that the other chose: better no mark than a wrong one.

import { isQuestion } from '@hive-mind/shim-core/internal';
import { tokenize } from '../search/tokenizer.js';
import { specificity, WORKADAY_SPECIFICITY } from '../search/vocabulary.js';

/** What a sentence speaks of, as terms. */
export interface Claim {
  terms: string[];
  /** What it gives up or forbids. */
  against?: string[];
  /** What it says to use. */
  chosen?: string[];
  /** What that is for, as in "for the session cache". */
  scope?: string[];
  /** The key of the fact that the user reworded into this one. */
  edits?: string;
}

/** A name of up to four words, which ends at a preposition or a stop. */
const THING = String.raw`((?:[^\s,;:]+ ){0,3}?[^\s,;:]+?)(?=[,;:]|[.!]*$| (?:for|in|on|to|with|by|and|but|as|at|because|since|here|any ?more|now|from|instead|please|-)\b)`;
const GIVING_UP = [
  String.raw`\b(?:instead of|rather than|in place of) (?:using )?${THING}`,
  String.raw`\b(?:stop(?:ped)?|no longer|don't|do not|never|won't|not) (?:use|using) ${THING}`,
  String.raw`\b(?:switch|mov|migrat)\w* (?:\S+ ){0,4}?(?:away from|off) ${THING}`,
  String.raw`\b(?:switch|mov|migrat|chang)\w* (?:\S+ ){0,4}?from ${THING}(?= to )`,
  String.raw`\b(?:replac|swap)\w* (?:out )?${THING}(?= (?:with|by|for) )`,
  String.raw`(?:^|, |\b(?:we|let's|lets|please|we'll|we're|we are|we've|actually) )(?:drop|ditch|scrap|abandon|retir)\w* ${THING}`,
  String.raw`\buse (?:\S+ ){1,4}?(?:not|never) ${THING}`,
].map((pattern) => new RegExp(pattern));
const HINTS =
  /instead|rather|in place|\bus(?:e|ing) |switch|mov|migrat|chang|replac|swap|drop|ditch|scrap|abandon|retir/;
const CHOOSING = new RegExp(
  String.raw`(?<!(?:n't|not|never|stop|longer) )\b(?:use|using|go with|back to|switch to|revert(?:ed)? to) ${THING}`,
);
const RETURNING =
  /(?<!(?:n['’]t|not|never) )\b(?:revert(?:ed)?(?: back)?|(?:go|going|went|switch(?:ed)?|roll(?:ed)?|moved?) back) to /;
const SCOPE = new RegExp(String.raw`\b(?:for|in) (?!this |now)${THING}`);
/** What is only asked, proposed, refused or meant for once has not been given up. */
const UNSETTLED =
  /\b(?:would|could|might|maybe|if|unless|whether|consider|why|should we|for now|this time|this one|just for)\b|(?:\bnot|n't|\bnever) (?:be )?(?:replac|switch|mov|migrat|drop|chang|swap)/;

export const tellingTerms = (text: string): string[] =>
  [...new Set(tokenize(text))].filter((term) => specificity(term) > WORKADAY_SPECIFICITY);

function named(pattern: RegExp, sentence: string): string[] | undefined {
  const terms = tellingTerms(pattern.exec(sentence)?.[1] ?? '');
  return terms.length > 0 ? terms : undefined;
}

export function givenUpIn(sentence: string): string[] | undefined {
  const words = sentence.toLowerCase().replaceAll('’', "'");
  if (!HINTS.test(words) || UNSETTLED.test(words) || isQuestion(words)) return undefined;
  // An everyday word, such as "file", names no one thing.
  return GIVING_UP.map((pattern) => named(pattern, words)).find((terms) =>
    terms?.some((term) => specificity(term) === 1),
  );
}

/** It names only what is chosen again, and so takes back only a choice that was made against that. */
export function goesBack(sentence: string): boolean {
  const words = sentence.toLowerCase();
  const isReturn = ['back to ', 'revert to ', 'reverted to '].some((phrase) => words.includes(phrase));
  return isReturn && RETURNING.test(words) && !UNSETTLED.test(words) && !isQuestion(words);
}

export function claimOf(sentence: string): Claim {
  const words = sentence.toLowerCase().replaceAll('’', "'");
  return {
    terms: tellingTerms(sentence),
    against: givenUpIn(sentence),
    chosen: named(CHOOSING, words),
    scope: named(SCOPE, words),
  };
}

const within = (part: string[] | undefined, whole: string[] = []) =>
  part?.every((term) => whole.includes(term)) ?? false;

export function takesBack(later: Claim, earlier: Claim): boolean {
  // To give a thing up for one purpose leaves it standing for others.
  if (later.scope && !later.scope.some((term) => earlier.terms.includes(term))) return false;
  const subject = earlier.terms.filter((term) => !earlier.against?.includes(term));
  const givesUp = within(later.against, subject) && !within(later.against, earlier.scope);
  return givesUp || within(earlier.against, later.chosen);
}
