import type { Importance } from './hook-frame.js';
import type { Role } from './provenance.js';
import { type Span, sentences } from './text.js';

export type SignalKind = 'rule' | 'decision' | 'correction';
export interface Signal extends Span {
  kind: SignalKind;
}

/** Rules and decisions stand near one end of a message; the middle of a long one is usually a paste. */
const SCANNED_CHARS_PER_END = 1500;

// `^` is the start of the sentence, and punctuation inside it reads as a comma.
const phrases = (list: string) => list.split('|').map((phrase) => ` ${phrase.trim()} `);

const RULES =
  phrases(`from now on|going forward|from here on|in future ,|in the future ,|don't ever|do not ever|as a rule
  |our rule|our convention|our policy|the rule is|the convention is|house rule|new rule|^ rule ,|^ remember ,|^ remember that`);
/** What comes before "always" or "never" when it is an order, and not a complaint. */
const ORDERING = phrases('^|,|please|and|but|we|you|i|should|must|to');
const NOT_ORDERS = phrases(
  'mind|got|get|gets|had|has|have|saw|seen|said|did|knew|been|forget|thought|heard|as|the',
);

const CORRECTIONS =
  phrases(`that's wrong|that's incorrect|that's not right|that is wrong|i told you|stop using|stop doing
  |stop adding|don't use|do not use|^ correction ,`);
const OBJECTIONS = phrases('^ no ,|^ nope ,|^ wrong ,|^ actually|^ use|please use');
const REDIRECTIONS = phrases(", use|actually use|should|must|, not|don't|instead|rather than");

const DECISIONS =
  phrases(`decided|we agreed|we've agreed|we chose|i chose|we've chosen|we picked|settled on|went with
  |we switched|we've switched|i switched|we prefer|i prefer|let's use|lets use|let's go with|lets go with|let's stick with
  |let's switch to|let's keep|let's store|we'll use|we will use|we'll go with|we'll stick with|we'll keep|we'll store
  |we're going with|we are going with|we're using|we are using|we're switching|we're moving to|we're dropping|we use
  |we now use|we store|standardise on|standardize on|our decision|the decision is|final decision|^ decision ,`);

const UNDECIDED = phrases(
  "not decided|haven't decided|hasn't decided|isn't decided|wasn't decided|be decided|not yet decided",
);

/** These languages put no spaces around a phrase. */
const UNSPACED_RULES = ['永远不要', '总是要', '以后都', '必ず', '항상'];
const UNSPACED_DECISIONS = ['决定', '決定', '결정'];

const anyOf = (literals: string[]) => (text: string) => literals.some((literal) => text.includes(literal));
const statesRule = anyOf([...RULES, ...UNSPACED_RULES]);
const saysAlwaysOrNever = anyOf(phrases('always|never'));
const corrects = anyOf(CORRECTIONS);
const objects = anyOf(OBJECTIONS);
const redirects = anyOf(REDIRECTIONS);
const decides = anyOf(DECISIONS);
const decidesUnspaced = anyOf(UNSPACED_DECISIONS);
const leavesOpen = anyOf(UNDECIDED);

function givesStandingOrder(sentence: string): boolean {
  if (!saysAlwaysOrNever(sentence)) return false;
  const words = sentence.split(' ');
  return words.some((word, index) => {
    if (word !== 'always' && word !== 'never') return false;
    const verb = words[index + 1] ?? '';
    // "Never returned" and "never returns" describe. An order has the bare verb.
    const describes = /[^e]ed$|[^su]s$/.test(verb) || NOT_ORDERS.includes(` ${verb} `);
    return ORDERING.includes(` ${words[index - 1]} `) && verb !== '' && !describes;
  });
}

const DETECTORS: Record<SignalKind, (sentence: string) => boolean> = {
  rule: (sentence) => statesRule(sentence) || givesStandingOrder(sentence),
  correction: (sentence) => corrects(sentence) || (objects(sentence) && redirects(sentence)),
  decision: (sentence) => (decides(sentence) && !leavesOpen(sentence)) || decidesUnspaced(sentence),
};

/** Strongest first. Only the user lays down rules and corrects; either side can record a decision. */
const SIGNALS_BY_ROLE: Record<Role, SignalKind[]> = {
  user: ['rule', 'correction', 'decision'],
  assistant: ['decision'],
  note: ['rule'],
};

const ACKNOWLEDGING = new Set(
  "^ , ok okay done sure yes no got it noted understood will do thanks thank you you're welcome problem sounds good all set great on".split(
    ' ',
  ),
);

/** White space and emphasis, other than a lone space, which is slow to replace with itself. */
const GAP = /[\s*]{2,}|[^\S ]|\*/g;

function normalise(sentence: string): string {
  const spaced = sentence
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/[,;:!]|\.$/g, ' , ');
  return ` ^ ${spaced.replace(/^[\s*#>-]+/, '').replace(GAP, ' ')} `;
}

/** The strongest rule, correction or decision that `text` states. Questions and code state none. */
export function findSignal(text: string, role: Role): Signal | undefined {
  const statements = statementsOf(text).map((span) => ({
    span,
    sentence: normalise(text.slice(span.start, span.end)),
  }));
  for (const kind of SIGNALS_BY_ROLE[role]) {
    const found = statements.find(({ sentence }) => DETECTORS[kind](sentence));
    if (found) return { kind, ...found.span };
  }
  return undefined;
}

function statementsOf(text: string): Span[] {
  let inCode = false;
  return sentences(text).filter(({ start, end }) => {
    if (text.startsWith('```', start)) inCode = !inCode;
    const nearAnEnd = end <= SCANNED_CHARS_PER_END || start >= text.length - SCANNED_CHARS_PER_END;
    return nearAnEnd && !inCode && !'?？'.includes(text.charAt(end - 1));
  });
}

function isAcknowledgement(text: string): boolean {
  const words = text.length < 80 ? normalise(text.replaceAll('.', ',')).split(' ') : [text];
  return words.every((word) => word === '' || ACKNOWLEDGING.has(word));
}

export function classifyImportance(text: string, role: Role): Importance {
  if (role === 'assistant') return isAcknowledgement(text) ? 'normal' : 'important';
  const signal = findSignal(text, role);
  if (!signal) return 'temporary';
  return signal.kind === 'rule' ? 'critical' : 'important';
}
