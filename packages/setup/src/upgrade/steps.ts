import { type Finding, onStep, problem } from '@hive-mind/installer';
import { isExpected } from '@hive-mind/kit';

/** Steps are shown as they happen, and kept for the report. */
export function shown(...steps: Finding[]): Finding[] {
  steps.forEach(onStep);
  return steps;
}

/** One part's failure does not stop the others. */
export function asProblem(error: unknown): Finding[] {
  if (!isExpected(error)) throw error;
  return shown(problem(error.message));
}
