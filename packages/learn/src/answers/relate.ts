// What a fact that has passed is to the facts so far: a new one, a repeat, or a replacement.
import { type Fact, isLearned, isRule, keyOf, type LearnedLabels, learnedLabels } from '@hive-mind/core';
import { handleOf, isAboutWorking } from '../jobs/known-facts.js';
import { skillName } from '../skills/skill-file.js';
import type { Checked, Rejection } from './check.js';
import { overlaps } from './quotation.js';

/** What is to be stored. */
export interface Related {
  content: string;
  labels: Omit<LearnedLabels, 'quote' | 'until'>;
}

const withSteps = (text: string, steps: string[]) =>
  [text, ...steps.map((step, at) => `${at + 1}. ${step}`)].join('\n');

/** It keeps the earlier words, so that a model cannot reword what the user has accepted. */
function repeatOf({ record, text, sayings }: Fact, { steps }: Checked): Related {
  const { learned = 'decision', cues, name, restates } = learnedLabels(record);
  const content = steps.length > 0 ? withSteps(text, steps) : record.content;
  return { content, labels: { learned, cues, name, restates, sources: sayings.at(-1)?.record.id } };
}

/** Only the user's typed words lift a rule, and nothing replaces what was said after it. */
const mayReplace = ({ quotation, kind }: Checked, old: Fact) =>
  kind !== 'summary' &&
  old.record.created_at <= quotation.record.created_at &&
  (quotation.isTyped || !isAboutWorking(old));

/** Gives nothing for a repeat of the user's own rule, which needs no model's word. `typed` are all that word lists found. */
export function relate(fact: Checked, known: Fact[], typed: Fact[]): Related | Rejection | undefined {
  const { kind, text, quotation, cues, steps } = fact;
  const named = (handle?: string) => known.find((each) => handleOf(each) === handle?.trim());
  const isInstruction = kind === 'rule' || kind === 'request';
  const original = isInstruction
    ? typed.find((each) => each.record.id === quotation.record.id && overlaps(each, quotation))
    : undefined;
  if (original?.status === 'dismissed') return 'forgotten';

  const repeated = known.find((each) => isLearned(each) && each.key === keyOf(text)) ?? named(fact.repeats);
  const type = repeated && learnedLabels(repeated.record).learned;
  if (repeated && isInstruction && !type && isRule(repeated)) return undefined;
  const isPromoted =
    type === 'request' && kind === 'rule' && repeated?.status === 'suggested' && repeated.key !== keyOf(text);
  if (repeated && !isPromoted && (type === kind || (type && isInstruction && isAboutWorking(repeated))))
    return repeatOf(repeated, fact);
  if (kind === 'procedure' && steps.length < 2) return 'malformed';

  const old = isPromoted ? repeated : named(fact.replaces);
  const replaced = old && old.key !== keyOf(text) && mayReplace(fact, old) ? old : undefined;
  return {
    content: withSteps(text, steps),
    labels: {
      learned: kind,
      cues: cues.join(', '),
      name: kind === 'procedure' ? skillName(fact.name ?? text) : undefined,
      replaces: replaced?.key,
      replaces_in: replaced?.status === 'active' ? replaced.record.id : undefined,
      restates: original?.key,
    },
  };
}
