// The one place that says which words of a frame are a fact.
import {
  type Kind,
  type Labels,
  type MemoryRecord,
  PERSONAL,
  type Span,
  statementsIn,
  typedPart,
  typedSentences,
} from '@hive-mind/shim-core/internal';
import { type Claim, claimOf, givenUpIn, goesBack } from './claims.js';
import { keyOf } from './key.js';
import { headlineOf, LEARNED_TYPES, type LearnedKind, learnedLabels } from './learned.js';
import { requestsIn } from './requests.js';

/**
 * `note`: someone saved it. `suggestion`: it may be a rule. `request`: it counts once it has been typed in several
 * sessions. `withdrawal`: it matters only if it takes another fact back.
 */
export type FactKind = 'rule' | 'suggestion' | 'decision' | 'note' | 'request' | 'withdrawal' | LearnedKind;

export interface DerivedFact extends Span {
  kind: FactKind;
  key: string;
  claim?: Claim;
}

export interface Judged extends Pick<MemoryRecord, 'content' | 'kind' | 'author' | 'importance' | 'project'> {
  labels: Labels;
}

export const SAVED_KINDS: Kind[] = ['note', 'correction', 'handoff'];
export const TYPED_KINDS: Kind[] = ['prompt', 'refusal', 'answer'];

/** A longer note is a text of many claims, and none of them takes it back whole. */
const CLAIM_CHARS = 400;
const ANSWER_CHARS = 260;
const ASKS_FOR_A_CHOICE = /^> .*\b(?:should|shall|which|do you (?:want|prefer))\b/i;
/** It points at something that was said before, and means nothing without it. */
const LEANS_BACK =
  /\b(?:option|approach|plan|alternative|variant|solution|phase|number) #?(?:[a-d]|\d)\b|\b(?:use|with|keep|to|on|chose|prefer|store|do|add|skip|ignore) (?:it|this|that|them|these|those|going|working|both|your|\d+\W*$|the (?:first|second|third|last|former|latter|same))\b/i;

/** What a learned fact names after this is not what it chooses. */
const TURNS_TO_THE_REJECTED =
  /[;:]|\b(?:instead|rather|because|since|not|no|never|avoid\w*|without|reject\w*|drop\w*|replac\w*|from)\b|n['’]t\b/i;

export const leansBack = (words: string): boolean => LEANS_BACK.test(words);

/** As in "This is not a rule". A correction that says so takes its parent back, and lays nothing down. */
export const deniesRule = (text: string): boolean =>
  /\b(?:not|never|no longer|isn['’]t|wasn['’]t)(?: really| meant as| meant to be| been)? (?:an? )?(?:standing )?(?:rule|decision)\b|\bno longer (?:applies|holds|true)\W*$|^(?:ignore|disregard|forget) (?:this|that|it)\W*$/i.test(
    text,
  );

function savedFact({ content, kind, author, importance, project, labels: { edits } }: Judged): DerivedFact[] {
  if (importance === 'temporary' || (kind === 'correction' && deniesRule(content))) return [];
  const statesRule = () =>
    project === PERSONAL || statementsIn(content, { isSaved: true }).some((stated) => stated.kind === 'rule');
  const mayRule = kind !== 'handoff' && (author === 'user' || author === 'unknown');
  const isRule = mayRule && (importance === 'critical' || (author === 'user' && statesRule()));
  const stated = content.length <= CLAIM_CHARS ? claimOf(content) : undefined;
  const claim = edits && author === 'user' ? { terms: [], ...stated, edits } : stated;
  return [{ kind: isRule ? 'rule' : 'note', key: keyOf(content), start: 0, end: content.length, claim }];
}

function typedFacts({ content, kind, author }: Judged): DerivedFact[] {
  const wordsOf = ({ start, end }: Span) => content.slice(start, end);
  const fact = (kind: FactKind, span: Span): DerivedFact => ({
    ...span,
    kind,
    key: keyOf(wordsOf(span)),
    claim: claimOf(wordsOf(span)),
  });
  const standsAlone = ({ kind, claim, ...span }: DerivedFact) =>
    kind === 'rule'
      ? !/^\W*(?:\w+ ){0,3}(?:do|use) (?:it|this|that)(?: again)?\W*$/i.test(wordsOf(span))
      : Boolean(claim?.terms.length) && !leansBack(wordsOf(span));
  const stated = statementsIn(content)
    .map((statement) => fact(statement.kind, statement))
    .filter(standsAlone);
  if (author !== 'user') return stated.filter((each) => each.kind === 'decision');
  if (
    kind === 'answer' &&
    stated.length === 0 &&
    content.length <= ANSWER_CHARS &&
    ASKS_FOR_A_CHOICE.test(content)
  )
    return [{ kind: 'decision', key: keyOf(content), start: 0, end: content.length }];

  const others = typedSentences(typedPart(content)).filter(
    ({ start }) => !stated.some((each) => each.start === start),
  );
  return [
    ...stated,
    ...others
      .filter((span) => span.end - span.start <= CLAIM_CHARS)
      .filter((span) => givenUpIn(wordsOf(span)) || goesBack(wordsOf(span)))
      .map((span) => fact('withdrawal', span)),
    ...requestsIn(content, others).map((request): DerivedFact => ({ ...request, kind: 'request' })),
  ];
}

/** It takes nothing back by its wording, but the user's later words may take it back. */
function learnedFact(frame: Judged): DerivedFact[] {
  const type = LEARNED_TYPES.find((each) => each === learnedLabels(frame).learned);
  if (!type) return [];
  const text = headlineOf(frame.content);
  const { terms, scope } = claimOf(text.split(TURNS_TO_THE_REJECTED, 1)[0] ?? '');
  const claim = ['rule', 'decision', 'request'].includes(type) ? { terms, scope } : undefined;
  return [{ kind: `learned ${type}`, key: keyOf(text), start: 0, end: text.length, claim }];
}

export function factsOf(frame: Judged): DerivedFact[] {
  if (frame.kind === 'fact') return learnedFact(frame);
  if (SAVED_KINDS.includes(frame.kind)) return savedFact(frame);
  return TYPED_KINDS.includes(frame.kind) && frame.author !== 'agent' ? typedFacts(frame) : [];
}
