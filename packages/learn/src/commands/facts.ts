// Lists what was learned, for the user to judge.
import {
  type Fact,
  Facts,
  HABIT_SESSIONS,
  holds,
  type LearnedType,
  learnedLabels,
  type View,
} from '@hive-mind/core';
import { printable, table } from '@hive-mind/kit';
import { localDay } from '@hive-mind/shim-core/internal';

const MAX_LISTED = 1000;
const TITLES: Partial<Record<LearnedType, string>> = {
  rule: 'Rules',
  request: 'Requests',
  decision: 'Decisions',
  lesson: 'Lessons',
  summary: 'Sessions',
};

function described({ id, text, status, record, sayings, sessions, standIn }: Fact) {
  const { learned, quote, cues, replaces_in } = learnedLabels(record);
  return {
    id,
    kind: learned,
    text,
    status,
    quote,
    cues: cues?.split(', ') ?? [],
    sources: sayings.flatMap((saying) => saying.record.sources?.[0] ?? []),
    sessions,
    created_at: record.created_at,
    replaced_by: standIn?.record.id,
    would_replace: status === 'suggested' ? replaces_in : undefined,
  };
}
type Listed = ReturnType<typeof described>;

/** Without `all`, only what agents may be told as a fact. */
export function listLearned(views: View[], all = false): Listed[] {
  const counts = ({ kind, sessions, isAccepted }: Fact) =>
    kind !== 'learned request' || isAccepted || sessions >= HABIT_SESSIONS;
  return new Facts(views)
    .learned(Object.keys(TITLES) as LearnedType[], MAX_LISTED)
    .filter((fact) => all || (holds(fact) && counts(fact)))
    .map(described);
}

function remarksOn({ status, sessions, created_at, would_replace }: Listed): string {
  const standing = { active: 'accepted', suggested: '', dismissed: status, replaced: status }[status];
  return [
    sessions > 1 ? `${sessions} sessions` : localDay(created_at),
    standing,
    would_replace && `would replace ${would_replace}`,
  ]
    .filter(Boolean)
    .join(', ');
}

export function learnedLines(facts: Listed[]): string[] {
  return Object.entries(TITLES).flatMap(([type, title]) => {
    const rows = facts
      .filter(({ kind }) => kind === type)
      .map((fact) => [`  ${fact.id}`, `${printable(fact.text)} (${remarksOn(fact)})`]);
    return rows.length > 0 ? [`${title}:`, ...table(rows)] : [];
  });
}
