// No program can tell that a sentence is true. This tells that it rests on the session, and invents no name.
import { claimOf, LEARNED_TYPES, type LearnedType, tokenize } from '@hive-mind/core';
import { clip, type MemoryRecord, oneLine, type PrivateWords, redact } from '@hive-mind/shim-core/internal';
import * as z from 'zod/mini';
import { MAX_TEXT_CHARS } from '../jobs/prompt.js';
import { typedIn, withoutSpeaker } from '../jobs/transcript.js';
import { type Quotation, quotationFinder } from './quotation.js';

const MAX_STEP_CHARS = 300;
const MAX_STEPS = 12;
const MAX_CUES = 8;
const MAX_CUE_CHARS = 36;

export const REJECTIONS = {
  malformed: 'It lacks a kind that we know, a text or a quotation.',
  'too long': `Its text is over ${MAX_TEXT_CHARS} characters.`,
  'too many': 'The answer has too many facts.',
  unquoted: 'Its quotation is not in the session, or is too short to show anything.',
  'not typed': 'A rule or a request must quote words that the user typed.',
  unfounded: 'It has nothing in common with the turn that it quotes, or says the opposite.',
  invented: 'It has a name, an address or a number that the session does not.',
  forgotten: 'The user has forgotten or dismissed it.',
};
export type Rejection = keyof typeof REJECTIONS;

const optionalText = z.catch(z.optional(z.string()), undefined);
const texts = z.catch(
  z.union([
    z.array(z.string()),
    z.pipe(
      z.string(),
      z.transform((list) => list.split(',')),
    ),
  ]),
  [],
);
const GIVEN = z.object({
  kind: z.enum(LEARNED_TYPES),
  text: z.string(),
  quote: z.string(),
  cues: texts,
  repeats: optionalText,
  replaces: optionalText,
  name: optionalText,
  steps: z.catch(z.array(z.string()), []),
});

/** A fact that has passed, redacted and cut to size. */
export interface Checked extends Omit<z.output<typeof GIVEN>, 'quote'> {
  quotation: Quotation;
}

/** What is written as no word is: an address, a path, a flag, an identifier, a version or a long number. */
const NAME =
  /https?:\/\/[^\s`'")]+|(?<![\w-])--[a-z][\w-]+|\w{2,}(?:[._]\w{2,})+|\b[a-z]+[A-Z]\w+|\d+(?:\.\d+)+|\d{3,}/g;

const digitsJoined = (text: string) => text.replace(/(?<=\d)[,_](?=\d{3})/g, '');

/** `table.column` may be put together from two names, but an address or a version may not. */
const partsOf = (name: string) =>
  /^(?:http|\d)/.test(name) ? [name.replace(/[.,;:]+$/, '')] : name.split('.');

const hasNameBeyond = (text: string, said: string) =>
  (digitsJoined(text).match(NAME) ?? []).flatMap(partsOf).some((name) => !said.includes(name.toLowerCase()));

const NEGATION = String.raw`\b(?:never|not|no|nothing|avoid\w*|stop\w*|instead|rather|without)\b|n['’]t\b`;

/** Whether it says to do what its quotation gives up. It sees only the plainest cases, and only in English. */
function contradicts(text: string, { record, start, words }: Quotation): boolean {
  if (new RegExp(NEGATION, 'i').test(text)) return false;
  const isDenied = new RegExp(`(?:${NEGATION}) $`, 'i').test(
    record.content.slice(Math.max(0, start - 12), start),
  );
  const { chosen } = claimOf(text);
  return isDenied || (claimOf(words).against?.every((term) => chosen?.includes(term)) ?? false);
}

const mustBeTyped = (kind: LearnedType) => kind === 'rule' || kind === 'request';
const allOf = ({ content, files = [], commands = [] }: MemoryRecord) =>
  [content, ...files, ...commands].join('\n');

/** Whoever wrote a pasted text or a tool's output must not get to name what a rule says. */
const trustedPart = (record: MemoryRecord) =>
  record.role === 'user'
    ? record.content.slice(0, typedIn(record).at(-1)?.end ?? 0)
    : record.kind === 'failure'
      ? ''
      : allOf(record);

export interface Evidence {
  frames: MemoryRecord[];
  /** What else the model was shown. */
  known: string[];
  hidden: PrivateWords;
}

/** Gives the way to check each fact of one answer. */
export function factChecker({ frames, known, hidden }: Evidence): (given: unknown) => Checked | Rejection {
  const find = quotationFinder(frames);
  const clean = (text: string) =>
    oneLine(hidden.mask(redact(text.toWellFormed())).replace(/(?!\s)[\p{Cc}\p{Cf}]/gu, ''));
  const saidIn = (partOf: typeof allOf) =>
    digitsJoined([...frames.map(partOf), ...known].join('\n').toLowerCase());
  const said = { anywhere: saidIn(allOf), trusted: saidIn(trustedPart) };

  /** A short prompt such as "no, never do that" is about the turn before. */
  function sharedTerms(text: string, { record }: Quotation): number {
    const before = frames[frames.findIndex(({ turn }) => turn === record.turn) - 1];
    const near = new Set(
      frames
        .filter((each) => each.turn === record.turn || each === before)
        .flatMap((each) => tokenize(allOf(each))),
    );
    return new Set(tokenize(text).filter((term) => near.has(term))).size;
  }

  return (given) => {
    const parsed = GIVEN.safeParse(given);
    if (!parsed.success) return 'malformed';
    const { quote, ...fact } = parsed.data;
    const text = clean(fact.text);
    if (tokenize(text).length === 0) return 'malformed';
    if (text.length > MAX_TEXT_CHARS) return 'too long';

    const found = find(withoutSpeaker(quote));
    if (found.length === 0) return 'unquoted';
    const [quotation] = found
      .filter(({ isTyped }) => isTyped || !mustBeTyped(fact.kind))
      .sort((a, b) => sharedTerms(text, b) - sharedTerms(text, a) || Number(b.isTyped) - Number(a.isTyped));
    if (!quotation) return 'not typed';
    if (sharedTerms(text, quotation) === 0 || contradicts(text, quotation)) return 'unfounded';

    const steps =
      fact.kind === 'procedure'
        ? fact.steps.slice(0, MAX_STEPS).map((step) => clip(clean(step), MAX_STEP_CHARS))
        : [];
    if (hasNameBeyond([text, ...steps].join('\n'), mustBeTyped(fact.kind) ? said.trusted : said.anywhere))
      return 'invented';
    const cues = fact.cues
      .slice(0, MAX_CUES)
      .map(clean)
      .filter((cue) => cue && cue.length <= MAX_CUE_CHARS);
    return {
      ...fact,
      text,
      quotation,
      cues,
      steps: steps.filter(Boolean),
      name: fact.name && clean(fact.name),
    };
  };
}
