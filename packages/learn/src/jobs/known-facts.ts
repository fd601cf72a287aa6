// The facts so far that may bear on a job, so that its answer can repeat or replace them.
import { type Fact, Facts, isRule, learnedLabels, tellingTerms, tokenize, type View } from '@hive-mind/core';
import { clip, localDay, oneLine } from '@hive-mind/shim-core/internal';
import { withinTokens } from '../tokens.js';

const LOOKED_AT = 500;
const SHOWN_CHARS = 200;
const HANDLE_CHARS = 6;
/** What is about the work, and not about how to work, is shown if the session has this much of its wording. */
const SHARE_OF_WORDING = 0.3;
/** Of the room, so much is kept for those. */
const SHARE_OF_ROOM = 0.4;

/** It stays the same however often the fact is repeated. */
export const handleOf = ({ key }: Fact): string => key.slice(0, HANDLE_CHARS);

export const isAboutWorking = (fact: Fact): boolean =>
  isRule(fact) || fact.kind === 'learned rule' || fact.kind === 'learned request';

/** Those that have not been replaced. A dismissed one is among them, so that it is not learned again in other words. */
export function factsSoFar(views: View[]): Fact[] {
  const facts = new Facts(views);
  const all = [
    ...facts.learned(['rule', 'request', 'procedure', 'decision', 'lesson'], LOOKED_AT),
    ...facts.rules(LOOKED_AT),
    ...facts.latest(['decision', 'note'], LOOKED_AT),
  ];
  const byKey = new Map(all.reverse().map((fact) => [fact.key, fact]));
  return [...byKey.values()].filter(({ status }) => status !== 'replaced');
}

function lineOf(fact: Fact): string {
  const type = learnedLabels(fact.record).learned ?? (isRule(fact) ? "user's own rule" : fact.kind);
  const times = fact.sessions > 1 ? `, ${fact.sessions} sessions` : '';
  return `${handleOf(fact)} (${type}, ${localDay(fact.record.created_at)}${times}): ${clip(oneLine(fact.text), SHOWN_CHARS)}`;
}

/** `shown` are the ids of the job's own frames. What word lists found in those is no earlier fact, unless it is a rule. */
export function knownLines(facts: Fact[], transcript: string, shown: Set<string>, tokens: number): string[] {
  const said = new Set(tokenize(transcript));
  const ranked = facts
    .filter((fact) => isRule(fact) || !(shown.has(fact.record.id) || fact.record.kind === 'answer'))
    .map((fact) => {
      const terms = tellingTerms(fact.text);
      return { fact, share: terms.filter((term) => said.has(term)).length / (terms.length + 1) };
    });
  const recurs = ({ fact }: (typeof ranked)[number]) =>
    isAboutWorking(fact) || fact.kind === 'learned procedure';
  const weightOf = ({ fact, share }: (typeof ranked)[number]) => share + Math.log10(1 + fact.sessions);
  const lines = (chosen: typeof ranked) =>
    chosen.sort((a, b) => weightOf(b) - weightOf(a)).map(({ fact }) => lineOf(fact));

  const onTopic = lines(ranked.filter((each) => !recurs(each) && each.share >= SHARE_OF_WORDING));
  const kept = withinTokens(onTopic, SHARE_OF_ROOM * tokens, String);
  return withinTokens([...kept, ...lines(ranked.filter(recurs))], tokens, String);
}
