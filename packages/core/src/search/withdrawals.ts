import { type Role, sentences } from '@hive-mind/shim-core/internal';
import { ASKS, WITHDRAWS } from './markers.js';
import { tokenize } from './tokenizer.js';
import { specificity, WORKADAY_SPECIFICITY } from './vocabulary.js';

/** Each wording is filed under a piece of text that it must hold, and is compiled only when a message holds that. */
type Cues = Record<string, string>;

const WE = `(?:i|we)(?:['’]ve| have)?`;
const WORDS = String.raw`(?:\S+ )`;
const ELSEWHERE = `(?:e|ed|ing)? ${WORDS}{0,4}?(?:from ${WORDS}{1,5}?to|off|away from|back to)`;

const SAID_BY_EITHER: Cues = {
  supersed: String.raw`supersed\w+`,
  revers: 'revers(?:es|ed|ing)',
  dropp: `dropping|${WE} dropped`,
  retir: `retiring|${WE} retired`,
  abandon: `abandoning|${WE} abandoned`,
  switch: `${WE} switched|switch${ELSEWHERE}|switch(?:ed|ing)? (?:over )?to`,
  migrat: `${WE} migrated|migrat${ELSEWHERE}`,
  mov: `mov${ELSEWHERE}`,
  'back to': `(?:let['’]?s|we['’]re|we are) go(?:ing)? back to`,
  ' mind': 'chang(?:ed|ing) (?:my|our) minds?',
  'has to go': 'has to go',
  'from now on': 'from now on',
  'the wrong': 'was the wrong',
  'a mistake': 'was a mistake',
};

/** "No longer" and "I deleted" report a change when the agent says them, and a fault when the user does. */
const SAID_BY_AGENT: Cues = {
  ...SAID_BY_EITHER,
  replac: 'replac(?:ed|es|ing)',
  reverted: 'reverted',
  'no longer': 'no longer',
  'any more': 'any more',
  anymore: 'anymore',
  'rules out': 'rules out',
  gone: '(?:is|are) (?:now )?gone',
  retired: '(?:is|are) (?:now )?retired',
  obsolete: '(?:is|are) (?:now )?obsolete',
  deprecated: '(?:is|are) (?:now )?deprecated',
  removed: `(?:is|are|is now|are now|${WE}) removed`,
  deleted: `(?:is|are|is now|are now|${WE}) deleted`,
  took: `took ${WORDS}out`,
  taken: `taken ${WORDS}out`,
  instead: `now ${WORDS}{1,7}?instead of`,
  rather: `now ${WORDS}{1,7}?rather than`,
};

const SAID_BY_USER: Cues = {
  ...SAID_BY_EITHER,
  replac: `replaces|we(?:['’]re| are) replacing|${WE} replaced`,
  reverted: `${WE} reverted`,
  instead: `(?:use|using|go with|let['’]?s) ${WORDS}{1,8}?instead`,
  scra: 'scrap|scratch that',
  ditch: String.raw`ditch\w*`,
  'change of plan': 'change of plans?',
  'second thought': 'on second thoughts?',
  'stop using': 'stop using',
  drop: `(?:let['’]?s|we['’]ll|we will|please|actually,?) drop|^drop`,
  'no longer': String.raw`no longer (?:us\w+|want|need)`,
  more: `(?:use|using|want|need) ${WORDS}{1,5}?any ?more`,
  actually: `actually,? (?:let['’]?s|we['’]ll|use|make|go)`,
};

const compiled = new Map<string, RegExp>();

function matches(sentence: string, wording: string): boolean {
  if (!compiled.has(wording)) compiled.set(wording, new RegExp(String.raw`\b(?:${wording})\b`));
  return compiled.get(wording)?.test(sentence) ?? false;
}

const CUES = { agent: Object.entries(SAID_BY_AGENT), user: Object.entries(SAID_BY_USER) };

/** What is only asked, proposed or refused has not happened. */
const UNSETTLED =
  /\?$|\b(?:would|could|might|if|unless|whether|recommend|suggest|consider)\b|(?:\bnot|n['’]t|\bnever) (?:be )?(?:replac|switch|revert|mov|migrat|drop)/;

/** They say that something went, and not what. */
const CUE_WORDS = /\b(?:delet|revert|retir|abandon|migrated|supersed|revers|any ?more|scrap|ditch)\w*/gi;
const MAX_TERMS = 24;

function withdrawnTerms(text: string, role: Role): string[] | undefined {
  const lower = text.toLowerCase();
  const cues = CUES[role === 'assistant' ? 'agent' : 'user'].filter(([hint]) => lower.includes(hint));
  if (cues.length === 0) return undefined;
  const said = sentences(text)
    .map(({ start, end }) => text.slice(start, end))
    .filter((sentence) => {
      const words = sentence.toLowerCase();
      return (
        cues.some(([hint, wording]) => words.includes(hint) && matches(words, wording)) &&
        !UNSETTLED.test(words)
      );
    });
  if (said.length === 0) return undefined;
  const terms = new Set(tokenize(said.join('\n').replace(CUE_WORDS, '')));
  return [...terms].filter((term) => specificity(term) > WORKADAY_SPECIFICITY).slice(0, MAX_TERMS);
}

/** What follows a frame's terms in the index, so that a search need not read its text. */
export function markers(text: string, role: Role): string {
  const withdrawn = withdrawnTerms(text, role);
  const marks = withdrawn ? ['', ...withdrawn].map((term) => ` ${WITHDRAWS}${term}`).join('') : '';
  return text.includes('?') ? ` ${ASKS}${marks}` : marks;
}
