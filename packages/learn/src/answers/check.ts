// No program can tell that a sentence is true. This tells that it rests on the session, and invents no name.
import { type Fact, LEARNED_TYPES, type LearnedType, tokenize } from '@hive-mind/core';
import { clip, type MemoryRecord, oneLine, type PrivateWords, redact } from '@hive-mind/shim-core/internal';
import * as z from 'zod/mini';
import { MAX_TEXT_CHARS } from '../jobs/prompt.js';
import { allOf, typedIn, withoutSpeaker } from '../jobs/transcript.js';
import { type Quotation, quotationFinder } from './quotation.js';
import { contradicts, namesIn, properNounsIn, searchable } from './wording.js';

const MAX_STEP_CHARS = 300;
const MAX_STEPS = 12;
const MAX_CUES = 8;
const MAX_CUE_CHARS = 36;
/** So much of an instruction's words must be said where it is quoted from. Other facts sum up more, and need only one. */
const SHARE_SAID = 0.2;

export const REJECTIONS = {
  malformed: 'It lacks a kind that we know, a text or a quotation.',
  'too long': `Its text is over ${MAX_TEXT_CHARS} characters.`,
  'too many': 'The answer has too many facts.',
  unquoted: 'Its quotation is not in the session, or is too short to show anything.',
  'not typed': 'A rule or a request must quote words that the user typed.',
  unfounded: 'It has too little in common with the turn that it quotes, or says the opposite.',
  invented: 'It has a name, an address or a number that the session does not.',
  outdated: 'It goes against a later fact.',
  forgotten: 'The user has forgotten or dismissed it.',
};
export type Rejection = keyof typeof REJECTIONS;

export class Rejected extends Error {
  constructor(readonly reason: Rejection) {
    super(REJECTIONS[reason]);
  }
}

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
  /** The known facts that it has taken a name from. */
  borrowed: MemoryRecord[];
}

export const isInstruction = (kind: LearnedType): boolean => kind === 'rule' || kind === 'request';
/** Whoever wrote a pasted text or a tool's output must not get to name what a rule says. */
const trustedPart = (record: MemoryRecord) =>
  record.role === 'user'
    ? record.content.slice(0, typedIn(record).at(-1)?.end ?? 0)
    : record.kind === 'failure'
      ? ''
      : allOf(record);

export interface Evidence {
  frames: MemoryRecord[];
  /** What else the model may have been shown. */
  known: Pick<Fact, 'text' | 'record'>[];
  hidden: PrivateWords;
}

/** Gives the way to check each fact of one answer, which throws `Rejected`. */
export function factChecker({ frames, known, hidden }: Evidence): (given: unknown) => Checked {
  const find = quotationFinder(frames);
  const clean = (text: string) =>
    oneLine(hidden.mask(redact(text.toWellFormed())).replace(/(?!\s)[\p{Cc}\p{Cf}]/gu, ''));
  const saidIn = (partOf: typeof allOf) => searchable(frames.map(partOf).join('\n'));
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

  /** A name that the session does not have is made up, unless a known fact has it. */
  function borrowedBy(text: string, inSession: string): MemoryRecord[] {
    const isForeign = (name: string) => !inSession.includes(name);
    const lenderOf = (name: string) => known.find((fact) => searchable(fact.text).includes(name))?.record;
    const names = namesIn(text).filter(isForeign);
    if (!names.every(lenderOf)) throw new Rejected('invented');
    return [...names, ...properNounsIn(text).filter(isForeign)].flatMap((name) => lenderOf(name) ?? []);
  }

  return (given) => {
    const parsed = GIVEN.safeParse(given);
    if (!parsed.success) throw new Rejected('malformed');
    const { quote, ...fact } = parsed.data;
    const text = clean(fact.text);
    if (tokenize(text).length === 0) throw new Rejected('malformed');
    if (text.length > MAX_TEXT_CHARS) throw new Rejected('too long');

    const found = find(withoutSpeaker(quote));
    if (found.length === 0) throw new Rejected('unquoted');
    const [quotation] = found
      .filter(({ isTyped }) => isTyped || !isInstruction(fact.kind))
      .sort((a, b) => sharedTerms(text, b) - sharedTerms(text, a) || Number(b.isTyped) - Number(a.isTyped));
    if (!quotation) throw new Rejected('not typed');
    const enough = isInstruction(fact.kind) ? SHARE_SAID * new Set(tokenize(text)).size : 1;
    if (sharedTerms(text, quotation) < enough || contradicts(text, quotation))
      throw new Rejected('unfounded');

    const steps =
      fact.kind === 'procedure'
        ? fact.steps.slice(0, MAX_STEPS).map((step) => clip(clean(step), MAX_STEP_CHARS))
        : [];
    const borrowed = borrowedBy(
      [text, ...steps].join('\n'),
      isInstruction(fact.kind) ? said.trusted : said.anywhere,
    );
    const cues = fact.cues
      .slice(0, MAX_CUES)
      .map(clean)
      .filter((cue) => cue && cue.length <= MAX_CUE_CHARS);
    return {
      ...fact,
      text,
      quotation,
      borrowed,
      cues,
      steps: steps.filter(Boolean),
      name: fact.name && clean(fact.name),
    };
  };
}
