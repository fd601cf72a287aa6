// What the last survey of a checkout found. It holds ids and places in a text, and no text.
import {
  dataPath,
  errorCode,
  type InjectedItem,
  type Project,
  parseObject,
  readIfExists,
  type Span,
  shortHash,
  writePrivateFile,
} from '@hive-mind/shim-core/internal';
import type { Quote } from '../context/compose.js';

export interface Mark extends Pick<InjectedItem, 'gone' | 'isUnmerged'> {
  frame: string;
  /** Where the fact starts in its frame. */
  start: number;
  /** The names that the checkout had at the fact's time. That cannot change, so it is worked out once. */
  had?: Span[];
  /** When it was first found to have lost its ground. */
  since?: number;
}

export interface Surveyed {
  at: number;
  branch?: string;
  /** By the fact's id. */
  marks: Record<string, Mark>;
}

const pathOf = (dataDir: string, checkout: string) =>
  dataPath(dataDir, 'checkouts', `${shortHash(checkout)}.json`);

/** A briefing without the marks is better than none. */
function unlessDiskRefuses<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (errorCode(error)) return undefined;
    throw error;
  }
}

/** Nothing, if it was made on another branch. */
export function lastSurvey(dataDir: string, { checkout, branch }: Project): Surveyed | undefined {
  const last = parseObject(
    (checkout && unlessDiskRefuses(() => readIfExists(pathOf(dataDir, checkout)))) || '',
  ) as Surveyed | undefined;
  return last?.marks && last.branch === branch ? last : undefined;
}

export const keepSurvey = (dataDir: string, checkout: string, survey: Surveyed): void =>
  unlessDiskRefuses(() => writePrivateFile(pathOf(dataDir, checkout), JSON.stringify(survey)));

/** The same quotations, each with what the checkout shows about it. */
export function withMarks(dataDir: string, project: Project, groups: Quote[][]): Quote[][] {
  const marks = Object.values((groups.length > 0 && lastSurvey(dataDir, project)?.marks) || {}).filter(
    ({ since }) => since,
  );
  return groups.map((group) =>
    group.map((quote) => {
      const own = marks.filter(
        ({ frame, start }) =>
          frame === quote.record.id && (quote.end === undefined || start === quote.locate(0)),
      );
      if (own.length === 0) return quote;
      return {
        ...quote,
        gone: own.flatMap(({ gone = [] }) => gone),
        isUnmerged: own.some(({ isUnmerged }) => isUnmerged) || undefined,
      };
    }),
  );
}
