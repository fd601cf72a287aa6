import { parse } from 'node:path';

/** Git could not answer, or not in time. */
export class CannotTell extends Error {}

/** Gives the lines that a git command prints. */
export type Git = (...args: string[]) => string[];

/** A repository's own settings could otherwise start a program, or a fetch. */
const QUIETLY = [
  '--no-optional-locks',
  '-c',
  'core.fsmonitor=false',
  '-c',
  'core.quotePath=false',
  '-c',
  'log.showSignature=false',
  '-c',
  'protocol.allow=never',
  '-c',
  'color.ui=never',
];

export function gitIn(checkout: string, deadline: number): Git {
  return (...args) => {
    const timeout = deadline - Date.now();
    if (timeout <= 0) throw new CannotTell();
    // Most hooks never get here, and loading this costs each of them milliseconds.
    const { spawnSync }: typeof import('node:child_process') = require('node:child_process');
    const { status, stdout } = spawnSync('git', ['-C', checkout, ...QUIETLY, ...args], {
      // Windows looks for a program in the working folder first.
      cwd: parse(checkout).root,
      encoding: 'utf8',
      timeout,
      maxBuffer: 2 ** 26,
      windowsHide: true,
    });
    // A search that finds nothing exits with 1.
    if (status !== 0 && status !== 1) throw new CannotTell();
    return stdout.split('\n').filter(Boolean);
  };
}

export function unlessItCannotTell<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof CannotTell) return undefined;
    throw error;
  }
}
