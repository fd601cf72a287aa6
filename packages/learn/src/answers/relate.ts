// What a fact that has passed is to the facts so far: a new one, a repeat, or a replacement.
import { type Fact, isLearned, isRule, keyOf, type LearnedLabels, learnedLabels } from '@hive-mind/core';
import type { MemoryRecord } from '@hive-mind/shim-core/internal';
import { handleOf, isAboutWorking } from '../jobs/known-facts.js';
import { skillName } from '../skills/skill-file.js';
import { type Checked, isInstruction, Rejected } from './check.js';
import { overlaps } from './quotation.js';

/** What is to be stored. */
export interface Related {
  content: string;
  labels: Omit<LearnedLabels, 'quote' | 'until' | 'sources'>;
  /** The earlier frames that some of its words come from. */
  borrowed: MemoryRecord[];
}

const MIN_STEPS = 2;

const withSteps = (text: string, steps: string[]) =>
  [text, ...steps.map((step, at) => `${at + 1}. ${step}`)].join('\n');

/** It keeps the earlier words, so that a model cannot reword what the user has accepted. */
function repeatOf({ record, text }: Fact, { steps, borrowed }: Checked): Related {
  const { learned = 'decision', cues, name, restates } = learnedLabels(record);
  const content = steps.length > 0 ? withSteps(text, steps) : record.content;
  return {
    content,
    labels: { learned, cues, name, restates },
    borrowed: [record, ...(steps.length > 0 ? borrowed : [])],
  };
}

/** What was only asked for before has now been laid down as a rule. */
const promotes = ({ kind, text }: Checked, earlier: Fact) =>
  kind === 'rule' &&
  earlier.kind === 'learned request' &&
  earlier.status === 'suggested' &&
  earlier.key !== keyOf(text);

const isSameSort = ({ kind }: Checked, earlier: Fact) =>
  isInstruction(kind) ? isAboutWorking(earlier) : earlier.kind === `learned ${kind}`;

/** What an old session says against a later fact no longer holds. Only the user's typed words lift a rule. */
function replacedBy({ quotation, kind, text }: Checked, earlier: Fact | undefined): Fact | undefined {
  if (!earlier || kind === 'summary' || earlier.key === keyOf(text)) return undefined;
  if (earlier.record.created_at > quotation.record.created_at) throw new Rejected('outdated');
  return quotation.isTyped || !isAboutWorking(earlier) ? earlier : undefined;
}

/** Gives nothing for the user's own rule over again, which needs no model's word. `typed` are all that word lists found. */
export function relate(fact: Checked, known: Fact[], typed: Fact[]): Related | undefined {
  const { kind, text, quotation, cues, steps, borrowed } = fact;
  const named = (handle?: string) => known.find((each) => handleOf(each) === handle?.trim());
  const original = typed.find(
    (each) => isInstruction(kind) && each.record.id === quotation.record.id && overlaps(each, quotation),
  );
  if (original?.status === 'dismissed') throw new Rejected('forgotten');

  const twin = known.find(({ key }) => key === keyOf(text));
  if (twin && isRule(twin) && !isLearned(twin)) return undefined;
  const same = [twin, named(fact.repeats)].find((each) => each && isSameSort(fact, each));
  if (same && !promotes(fact, same)) return isLearned(same) ? repeatOf(same, fact) : undefined;
  if (kind === 'procedure' && steps.length < MIN_STEPS) throw new Rejected('malformed');

  const isLater = same && same.record.created_at > quotation.record.created_at;
  const replaced = isLater ? undefined : replacedBy(fact, same ?? named(fact.replaces));
  return {
    content: withSteps(text, steps),
    borrowed,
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
