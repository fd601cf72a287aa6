export type StoreProblem =
  'busy' | 'held' | 'damaged' | 'unwritable' | 'full' | 'foreign' | 'newer' | 'outdated';

const EXPLANATIONS: Record<StoreProblem, string> = {
  busy: 'is locked by another process. Try again when it has finished.',
  held: 'is open in another program, so Windows cannot remove it, and it was left as it is. Close that program, and try again.',
  damaged: 'is damaged, or is not a database. Run `hive-mind-cli maintenance --repair`.',
  unwritable: 'cannot be opened or written. Check its permissions, its folder and the disk.',
  full: 'is on a full disk. Free some space.',
  foreign: 'belongs to another program, so it is left alone. Move it, or set HIVE_MIND_DATA_DIR.',
  newer: 'was written by a newer hive-mind. Install that version for every host.',
  outdated: 'is in an older format. Run `hive-mind-cli init` to migrate it.',
};

/** A store cannot be used as a whole. Turns wait in the spool until it can. */
export class StoreError extends Error {
  override name = 'StoreError';

  constructor(
    readonly problem: StoreProblem,
    readonly path: string,
  ) {
    super(`${path} ${EXPLANATIONS[problem]}`);
  }
}

/** By SQLite's own words for its result codes. The binding drops the code from errors met while stepping. */
const PROBLEMS: [RegExp, StoreProblem][] = [
  [/^(?:database (?:table )?is locked|locking protocol)/, 'busy'],
  [/malformed|^file is not a database|^fts5: (?:corruption|missing row)/, 'damaged'],
  [/^database or disk is full/, 'full'],
  [
    /^(?:attempt to write a readonly|disk I\/O error|unable to open database|access permission denied)/,
    'unwritable',
  ],
];

export function asStoreError(error: unknown, path: string): unknown {
  if (!(error instanceof Error) || error instanceof StoreError) return error;
  const { errstr = error.message } = error as { errstr?: string };
  const problem = PROBLEMS.find(([words]) => words.test(errstr))?.[1];
  return problem ? new StoreError(problem, path) : error;
}

/** Something that the user asked for cannot be done. The message says why. */
export class UserError extends Error {
  override name = 'UserError';
}
