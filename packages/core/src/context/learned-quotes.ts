// What a briefing says of the facts that a model has learned and the user has not yet accepted.
import { tellingTerms } from '../facts/claims.js';
import { HABIT_SESSIONS } from '../facts/habits.js';
import { learnedLabels } from '../facts/learned.js';
import type { Fact, Facts } from '../facts/read.js';

const RULE_SAYINGS = 200;
const LATEST_DECISIONS = 12;

export interface Learned {
  /** With what is asked for in session after session. Those of most sessions come first. */
  rules: Fact[];
  /** With the lessons. Newest first. */
  decisions: Fact[];
}

function addsNothingTo(own: Fact, { key, text, record }: Fact): boolean {
  const said = tellingTerms(own.text);
  return (
    key === own.key ||
    (learnedLabels(record).restates === own.key && tellingTerms(text).every((term) => said.includes(term)))
  );
}

/** `own` are the user's rules. They are not said again in a model's words, nor contradicted by them. */
export function learnedToBrief(facts: Facts, own: Fact[]): Learned {
  const isFit = (fact: Fact) =>
    fact.status === 'suggested' &&
    !own.some((rule) => rule.key === learnedLabels(fact.record).replaces || addsNothingTo(rule, fact));
  return {
    rules: facts
      .learned(['rule', 'request'], RULE_SAYINGS)
      .filter((fact) => (fact.kind === 'learned rule' || fact.sessions >= HABIT_SESSIONS) && isFit(fact))
      .sort((a, b) => b.sessions - a.sessions),
    decisions: facts.learned(['decision', 'lesson'], LATEST_DECISIONS).filter(isFit),
  };
}
