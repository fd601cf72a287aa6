import { table } from '@hive-mind/kit';
import { clip, oneLine } from '@hive-mind/shim-core/internal';
import { mean, shareOf } from '../share.js';
import type { Learned } from './learning.js';
import { type Case, isFailure, MEASURES, type Measure, type MeasureName } from './measures.js';

const SHOWN_CHARS = 240;

export interface JudgedHistory {
  name: string;
  cases: Case[];
  learned?: Learned;
}

function targetCell({ target, isLowerBetter, isSize }: Measure): string {
  if (target === undefined) return '';
  return `${isLowerBetter ? '<=' : '>='} ${isSize ? target : `${Math.round(100 * target)}%`}`;
}

/** A measure with no cases misses nothing: no mark is better than a wrong one. */
function isMissed({ target, isLowerBetter }: Measure, values: number[]): boolean {
  return target !== undefined && (isLowerBetter ? mean(values) > target : mean(values) < target);
}

function learnedLine({ name, learned }: JudgedHistory): string[] {
  if (!learned) return [];
  const { sessions, jobs, tokens, accepted, rejected } = learned;
  return [
    `${name}: ${jobs} jobs for ${sessions} sessions, ${Math.round(tokens / sessions)} tokens a session, ${accepted} facts kept, rejected ${JSON.stringify(rejected)}`,
  ];
}

export function scoreTable(histories: JudgedHistory[]): string[] {
  const rows = (Object.entries(MEASURES) as [MeasureName, Measure][]).map(([name, usual]) => {
    const measure = histories[0]?.learned ? { ...usual, target: usual.learnedTarget ?? usual.target } : usual;
    const each = histories.map(({ cases }) =>
      cases.filter((one) => one.measure === name).map(({ value }) => Number(value)),
    );
    const cell = (values: number[]) => (measure.isSize ? Math.round(mean(values)) : shareOf(values, Boolean));
    const all = each.flat();
    return [name, targetCell(measure), cell(all), isMissed(measure, all) ? 'MISSED' : '', ...each.map(cell)];
  });
  return [
    ...table([['', 'target', 'all', '', ...histories.map(({ name }) => name)], ...rows]),
    ...histories.flatMap(learnedLine),
  ];
}

/** A prompt that fails several measures is listed once. */
export function failingCases({ name, cases }: JudgedHistory): string[] {
  const groups = new Map<string, Case[]>();
  for (const failure of cases.filter(isFailure)) {
    const key = `${failure.subject}\n${failure.injected}`;
    groups.set(key, [...(groups.get(key) ?? []), failure]);
  }
  return [...groups.values()].flatMap((failures) => {
    const { subject, wanted, injected } = failures.at(-1) as Case;
    const measures = failures.map(({ measure }) => measure).join(', ');
    const listed = injected.split('\n').filter((line) => line.startsWith('- '));
    return [
      `${name} fails ${measures}: ${clip(oneLine(subject), SHOWN_CHARS)}`,
      ...(wanted ? [`    wanted ${wanted.join(' ')}`] : []),
      ...(listed.length > 0 ? listed : [oneLine(injected) || '(nothing)']).map(
        (line) => `    ${clip(line, SHOWN_CHARS)}`,
      ),
    ];
  });
}
