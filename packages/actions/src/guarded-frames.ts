import { learnedFrom, type Memory } from '@hive-mind/core';
import { type MemoryRecord, USER } from '@hive-mind/shim-core/internal';
import { rulesWithTriggers } from './armed-rules.js';

/** Whether forgetting these frames could change what a trigger stops. */
export function holdsUpTrigger(memory: Memory, records: MemoryRecord[]): boolean {
  if (records.some(({ kind }) => kind === 'trigger')) return true;
  const projects = [...new Set(records.map(({ project }) => project))];
  const rules = memory.as(USER, () => projects.flatMap((key) => rulesWithTriggers(memory.allViews(key))));
  const { named, dependent } = learnedFrom(memory, records);
  return [...records, ...named, ...dependent].some(({ id, labels }) =>
    rules.some(
      ({ key, sayings, standIn }) =>
        labels?.fact === key || standIn?.record.id === id || sayings.some(({ record }) => record.id === id),
    ),
  );
}
