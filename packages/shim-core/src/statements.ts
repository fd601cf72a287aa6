import { type Cues, ENGLISH, OTHER_LANGUAGES, OWN_LABELS } from './cues.js';
import { phraseSearch } from './phrase-search.js';
import { type Span, sentences } from './text.js';
import { typedSentences } from './typed-text.js';

/** A sentence of the user's that settles something. A `suggestion` may be a rule, and only the user can say. */
export interface Statement extends Span {
  kind: 'rule' | 'suggestion' | 'decision';
}

/** People type this much at most. */
const TYPED_CHARS = 3000;
/** A longer text may be a paste with no sign of it, so there "always" only suggests a rule. */
const SURELY_TYPED_CHARS = 600;
const SENTENCE_CHARS = 400;

const lists = new Map<string, string[]>();

function holds(sentence: string, list: string, isJoined = false): boolean {
  const edge = isJoined ? '' : ' ';
  if (!lists.has(list))
    lists.set(
      list,
      list.split('|').map((phrase) => edge + phrase.trim() + edge),
    );
  return lists.get(list)?.some((phrase) => sentence.includes(phrase)) ?? false;
}

/** White space and emphasis, other than a lone space, which is slow to replace with itself. */
const GAP = /[\s*]{2,}|[^\S ]|\*/g;

/** As the cues are written. */
export function inCueForm(sentence: string): string {
  const spaced = sentence
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/[,;:!]|\.+$/g, ' , ');
  return ` ^ ${spaced.replace(/^[\s*#>-]+/, '')} `.replace(GAP, ' ');
}

function givesStandingOrder(sentence: string): boolean {
  const words = sentence.split(' ');
  return words.some((word, at) => {
    if (word !== 'always' && word !== 'never') return false;
    const verb = words[at + 1] ?? '';
    // "Never returned" and "never returns" describe. An order has the bare verb.
    const describes = !verb || /[^e]ed$|[^su]s$|ing$/.test(verb) || holds(` ${verb} `, ENGLISH.notOrders);
    const before = [1, 2].map((count) => words.slice(at - count, at).join(' '));
    // "We never call this function" is about one thing in the code.
    const points = before[0] === 'we' && holds(` ${words[at + 2]} `, 'this|that|these|those|it');
    return !describes && !points && before.some((phrase) => ENGLISH.ordering.split('|').includes(phrase));
  });
}

function mayAskForFeature(sentence: string): boolean {
  const [verb, object] = sentence.split(/ (?:always|never) /)[1]?.split(' ') ?? [];
  return holds(` ${verb} `, ENGLISH.featureVerbs) && !holds(` ${object} `, 'me|us|your');
}

function englishKind(sentence: string, isSurelyTyped: boolean): Statement['kind'] | undefined {
  const isLasting =
    holds(sentence, ENGLISH.lasting) &&
    !holds(sentence, ENGLISH.prospects) &&
    !(holds(sentence, ENGLISH.occasions) && holds(sentence, ENGLISH.reports));
  const isOrder =
    (sentence.includes(' always ') || sentence.includes(' never ')) && givesStandingOrder(sentence);
  const isDecided =
    holds(sentence, ENGLISH.decided) || (sentence.startsWith(' ^ use ') && sentence.includes(' instead of '));
  if (!isLasting && !isOrder && !isDecided && !holds(sentence, ENGLISH.leaning)) return undefined;
  // "From now on, ask before you do what may be hard to undo" doubts nothing.
  const opening = sentence.split(/ (?:always|never|from now on|going forward) /)[0] ?? '';
  if (holds(`${opening} `, ENGLISH.doubts) || holds(sentence, ENGLISH.passing)) return undefined;
  if (isDecided && !isLasting && !opening.includes(',')) return 'decision';
  if (isLasting) return 'rule';
  if (isOrder) return isSurelyTyped && !mayAskForFeature(sentence) ? 'rule' : 'suggestion';
  return isDecided ? 'decision' : 'suggestion';
}

/** "It always shows zero, please fix it" has both cues too, but an order has them in one clause, and opens with one. */
function foreignOrder(sentence: string, { always, orders, isJoined }: Cues): Statement['kind'] | undefined {
  const clause = sentence
    .split(isJoined ? '，' : ' , ')
    .find((each) => holds(` ${each} `, always, isJoined) && holds(` ${each} `, orders, isJoined));
  if (!clause) return undefined;
  const words = `${clause.replace('^', '').trim()} `;
  const opens = `${always}|${orders}`.split('|').some((phrase) => words.startsWith(`${phrase} `));
  return isJoined || opens ? 'rule' : 'suggestion';
}

/** As "Ab sofort keine Emojis" does. */
function opensWithLimit(sentence: string, { lasting, limits }: Cues): boolean {
  const words = sentence.replaceAll(' ,', '');
  const opens = (limit: string) =>
    lasting.split('|').some((phrase) => words.startsWith(` ^ ${phrase} ${limit} `));
  return limits?.split('|').some(opens) ?? false;
}

function otherKind(sentence: string): Statement['kind'] | undefined {
  for (const cues of Object.values(OTHER_LANGUAGES)) {
    const has = (list: string) => holds(sentence, list, cues.isJoined);
    const [lasting, always] = [has(cues.lasting), has(cues.always)];
    const isLasting = lasting && (always || has(cues.orders) || opensWithLimit(sentence, cues));
    const order = isLasting ? 'rule' : always ? foreignOrder(sentence, cues) : undefined;
    const kind = order ?? (has(cues.decided) ? 'decision' : undefined);
    if (kind && !has(cues.doubts)) return kind;
  }
  return undefined;
}

/** Whether a sentence that is not English has the form of an order. */
export function givesForeignOrder(sentence: string): boolean {
  const words = inCueForm(sentence);
  return Object.values(OTHER_LANGUAGES).some(({ orders, isJoined }) => holds(words, orders, isJoined));
}

export const isQuestion = (sentence: string): boolean => /[?？]\W*$/.test(sentence.slice(-4));

function withoutLastComma(phrase: string): string {
  const words = phrase.trim();
  return words.endsWith(' ,') ? words.slice(0, -2) : words;
}

/** Every list that can make a statement, without the marks of where a sentence begins or ends. */
const telltales = () =>
  Object.values(OTHER_LANGUAGES)
    .flatMap(({ lasting, always, decided }) => [lasting, always, decided])
    .concat(ENGLISH.lasting, ENGLISH.leaning, ENGLISH.decided, 'always|never|instead of')
    .map((list) => list.replaceAll('^ ', '').split('|').map(withoutLastComma));

/** Made when it is first needed, since many hooks judge no text. */
let telltalesIn: ((words: string) => string[][]) | undefined;

/** Few texts hold one, and the others are spared the rest. It takes any number of sentences. */
function mayHoldCue(words: string): boolean {
  telltalesIn ??= phraseSearch(telltales(), (phrases) => phrases);
  return telltalesIn(words).length > 0;
}

function kindOf(sentence: string, isSurelyTyped: boolean): Statement['kind'] | undefined {
  if (sentence.length > SENTENCE_CHARS || isQuestion(sentence)) return undefined;
  const words = inCueForm(sentence);
  if (!mayHoldCue(words)) return undefined;
  return englishKind(words, isSurelyTyped) ?? otherKind(words);
}

export const typedPart = (prompt: string): string => prompt.slice(0, TYPED_CHARS);

/** Whether the prompt opens as "Bob:" or "Translate:" does, in any language. What follows may be someone else's. */
function opensWithLabel(text: string): boolean {
  const [, label] = /^([^\n.!?。:：]{1,40})(?::\s|：)/.exec(text) ?? [];
  if (!label || kindOf(label, true)) return false;
  const words = inCueForm(label);
  const isCjk = label > '\u3000';
  return !(
    holds(words, OWN_LABELS, isCjk) ||
    holds(words, ENGLISH.lasting) ||
    Object.values(OTHER_LANGUAGES).some(({ lasting, isJoined }) => holds(words, lasting, isJoined))
  );
}

/** A quotation on the same line, and the rest of its sentence. */
const QUOTATION =
  /^ *(?:"[^"\n]+"|“[^”\n]+”|«[^»\n]+»|'[^'\n]+')(?:(?<![.!?].).*?(?:[.!?](?=\s|$)|(?=\n|$)))?/;

/** A sentence is judged without what it quotes, but `Never write "…"` means nothing without it. */
function withQuotation(text: string, statement: Statement): Statement {
  const { start, end } = statement;
  if ('.!?。'.includes(text[end - 1] ?? '')) return statement;
  const [rest = ''] = QUOTATION.exec(text.slice(end)) ?? [];
  const isTooLong = end + rest.length - start > SENTENCE_CHARS;
  return isTooLong && statement.kind === 'rule'
    ? { ...statement, kind: 'suggestion' }
    : { ...statement, end: isTooLong ? end : end + rest.length };
}

/** The rules and decisions that the user typed in a prompt. If they saved it, a label is their own. */
export function statementsIn(prompt: string, { isSaved = false } = {}): Statement[] {
  const text = typedPart(prompt);
  const isSurelyTyped = prompt.length <= SURELY_TYPED_CHARS;
  const stated = (spans: Span[]) =>
    spans.flatMap((span) => {
      const kind = kindOf(text.slice(span.start, span.end), isSurelyTyped);
      return kind ? { kind, ...span } : [];
    });
  // Most prompts have no cue at all, and are spared the search for pastes.
  if (!mayHoldCue(inCueForm(text)) || stated(sentences(text)).length === 0) return [];
  const isDoubtful = !isSaved && opensWithLabel(text);
  return stated(typedSentences(text)).map((each) =>
    withQuotation(text, isDoubtful && each.kind === 'rule' ? { ...each, kind: 'suggestion' } : each),
  );
}
