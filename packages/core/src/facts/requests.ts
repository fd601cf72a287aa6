// About half of a person's rules are never stated. They are one request, typed in session after session.
import { givesForeignOrder, isQuestion, type Span, shortHash } from '@hive-mind/shim-core/internal';
import { tokenize } from '../search/tokenizer.js';
import { tellingTerms } from './claims.js';

export interface Request extends Span {
  /** What is to be done, and to what. Requests that share it are the same. */
  key: string;
}

const stems = (list: string) => new Set(list.replaceAll('\n', ' ').split(' '));
/** Orders that can be a habit. "Fix", "check" and "commit" are what anyone tells an agent. */
const VERBS =
  stems(`add updat creat open run write bump publish releas document follow use keep ensur squash rebas format
  lint deploy tag sign regener rebuild restart ask repli answer`);
/** One habit is worded with any verb of a group. */
const ALIKE = [stems('add updat creat open write'), stems('run follow use')];
const VAGUE =
  stems(`new chang code file thing problem necessari relev proper requir well full quick small first
  second one two option way need want make sure fix featur support command tool project current exist differ
  someth anyth pleas right better good start button page section line text case`);
const CLAUSE_BREAK = /[,;:]|\.\.+| (?:and|then|also|but|so|please|let's|lets|you|to|or) /i;
const SENTENCE_CHARS = 200;
const OBJECT_WORDS = 3;
/** In other languages, only a short order that is repeated whole is seen. */
const WHOLE_SENTENCE = { chars: 60, terms: 3 };

const clausesOf = (sentence: string) => ` ${sentence}`.split(CLAUSE_BREAK);
const storedKey = (key: string) => shortHash('request', key);

function keysOfClause(clause: string): string[] {
  const [first = '', ...rest] = clause
    .toLowerCase()
    .trim()
    .replace(/^(?:(?:and|then|also|please|now|ok|yes) )+/, '')
    .split(' ');
  const [verb = ''] = tokenize(first);
  if (!verb || !VERBS.has(verb) || /(?:ed|ing|[^s]s)$/.test(first)) return [];
  // Of a path, the file's name without its extension.
  const object = rest
    .join(' ')
    .split(/ (?:for|in|on|with|from|of|that|as|if) /)[0]
    ?.replace(/\S*\/|\.\w+/g, '');
  const terms = tokenize(object ?? '')
    .slice(0, OBJECT_WORDS)
    .filter((term) => !VAGUE.has(term) && term.length > 1 && term >= 'a');
  const [action] = ALIKE.find((group) => group.has(verb)) ?? [verb];
  return terms.map((term) => `${action} ${term}`);
}

/** "Add this to AGENTS.md" is one habit, whatever is added. */
function keysOfTarget(sentence: string): string[] {
  if (!sentence.includes('.md')) return [];
  const file = /^(?:\w+,? ){0,3}(?:add|write|put) .{0,60}?\b(?:to|in) @?(?:\S*\/)?([\w-]+)\.md\b/i.exec(
    sentence,
  )?.[1];
  return tokenize(file ?? '')
    .slice(0, 1)
    .map((term) => `add ${term}`);
}

export function requestsIn(text: string, typed: Span[]): Request[] {
  return typed.flatMap((span) => {
    const sentence = text.slice(span.start, span.end);
    if (
      sentence.length > SENTENCE_CHARS ||
      sentence.startsWith('/') ||
      /\b(?:don['’]t|not|no need|why)\b/i.test(sentence)
    )
      return [];
    const keys = [...clausesOf(sentence).flatMap(keysOfClause), ...keysOfTarget(sentence)];
    const terms =
      keys.length === 0 &&
      sentence.length <= WHOLE_SENTENCE.chars &&
      !isQuestion(sentence) &&
      givesForeignOrder(sentence)
        ? tellingTerms(sentence)
        : [];
    if (terms.length >= WHOLE_SENTENCE.terms) keys.push(terms.join(' '));
    return [...new Set(keys)].map((key) => ({ key: storedKey(key), ...span }));
  });
}

/** Where the clause that makes a request is, if the sentence asks for something else too. */
export function clauseThatAsks(sentence: string, key: string): Span | undefined {
  const clauses = clausesOf(sentence);
  const asking = clauses.find((clause) => keysOfClause(clause).map(storedKey).includes(key));
  const saysMore = (clause: string) => tellingTerms(clause).length + keysOfClause(clause).length > 0;
  if (!asking || !clauses.some((clause) => clause !== asking && saysMore(clause))) return undefined;
  const words = asking.replace(/^[\s*#>-]+|[\s.!?]+$/g, '');
  const start = sentence.indexOf(words);
  return { start, end: start + words.length };
}
