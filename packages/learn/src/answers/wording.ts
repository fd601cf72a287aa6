// What the words of a fact show about whether it rests on its session. The tests of sense see only plain cases, in English.
import { claimOf, tellingTerms } from '@hive-mind/core';
import type { Quotation } from './quotation.js';

/** What is written as no word is: an address, a path, a flag, an identifier, a version or a long number. */
const NAME =
  /https?:\/\/[^\s`'")]+|(?<![\w-])--[a-z][\w-]+|\w{2,}(?:[._]\w{2,})+|\b[a-z]+[A-Z]\w+|\d+(?:\.\d+)+|\d{3,}/g;
const PROPER_NOUN = /(?<=[\p{Ll},] )\p{Lu}\p{Ll}{2,}/gu;
const NEGATION = String.raw`\b(?:never|not|no|nothing|avoid\w*|stop\w*|instead|rather|without)\b|n['’]t\b`;
const FORBIDS = /^(?:never|do not|don['’]t) /i;

const digitsJoined = (text: string) => text.replace(/(?<=\d)[,_](?=\d{3})/g, '');

/** A text in the form in which names are looked for in it. */
export const searchable = (text: string): string => digitsJoined(text).toLowerCase();

/** `table.column` may be put together from two names, but an address or a version may not. */
const partsOf = (name: string) =>
  /^(?:http|\d)/.test(name) ? [name.replace(/[.,;:]+$/, '')] : name.split('.');

export const namesIn = (text: string): string[] =>
  (digitsJoined(text).match(NAME) ?? []).flatMap(partsOf).map(searchable);

export const properNounsIn = (text: string): string[] => (text.match(PROPER_NOUN) ?? []).map(searchable);

const denies = (text: string) => new RegExp(NEGATION, 'i').test(text);

/** Whether it says to do what its quotation gives up, or forbids just what that asks for. */
export function contradicts(text: string, { record, start, words }: Quotation): boolean {
  if (denies(text)) {
    const asked = /\b(?:want|always|prefer|use) (.*)/i.exec(words)?.[1];
    const forbidden = tellingTerms(text.replace(FORBIDS, ''));
    const isAskedFor = asked !== undefined && !denies(words) && !words.includes('?') && forbidden.length > 0;
    return FORBIDS.test(text) && isAskedFor && forbidden.every((term) => tellingTerms(asked).includes(term));
  }
  const followsDenial = new RegExp(`(?:${NEGATION}) $`, 'i').test(
    record.content.slice(Math.max(0, start - 12), start),
  );
  const { chosen } = claimOf(text);
  return followsDenial || (claimOf(words).against?.every((term) => chosen?.includes(term)) ?? false);
}
