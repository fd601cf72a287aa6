// docs/performance.md says what each measure means.

export interface Measure {
  /** The mean of its cases should be at least, or at most, this. */
  target?: number;
  /** The target once a model has learned from the history, if that is another. */
  learnedTarget?: number;
  isLowerBetter?: boolean;
  /** Its cases are sizes. Those of any other measure are 1 or 0. */
  isSize?: boolean;
}

const measures = {
  silent: { target: 0.9 },
  useful: { target: 0.65, learnedTarget: 0.75 },
  bytes: { target: 550, isLowerBetter: true, isSize: true },
  asked: { target: 0.7, learnedTarget: 0.8 },
  helped: { target: 0.6 },
  rightlyOutdated: { target: 0.9 },
  staleAlone: { target: 0.2, isLowerBetter: true },
  rulesReal: { target: 0.75 },
  rulesBriefed: { target: 0.4, learnedTarget: 0.75 },
  briefingWorthTelling: {},
  latestWorkBriefed: {},
};

export type MeasureName = keyof typeof measures;
export const MEASURES: Record<MeasureName, Measure> = measures;

/** One thing that a measure counts. */
export interface Case {
  measure: MeasureName;
  value: number | boolean;
  /** The prompt, question, rule or briefing that was judged. */
  subject: string;
  /** The turns that should have been quoted. */
  wanted?: string[];
  injected: string;
}

export function isFailure({ measure, value }: Case): boolean {
  const { isSize, isLowerBetter = false } = MEASURES[measure];
  return !isSize && value === isLowerBetter;
}
