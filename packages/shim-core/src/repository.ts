// Which repository a folder is in.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Repository, readRepository, submodulesOf } from './git.js';
import { readJjWorkspace } from './jj.js';

export interface Found {
  repository?: Repository;
  /** The submodule that the folder is in or, under jj, the folder itself, if that is not all of the repository. */
  part?: Repository;
}

/** The nearest that passes the test. A dotfiles repository at the home folder does not claim what lies below it. */
function folderAbove(folder: string, home: string, test: (dir: string) => boolean): string | undefined {
  for (let dir = folder; dir !== home && dir !== dirname(dir); ) {
    dir = dirname(dir);
    if (dir !== home && test(dir)) return dir;
  }
  return undefined;
}

const hasGit = (dir: string) => existsSync(join(dir, '.git'));
const isCheckout = (dir: string) => hasGit(dir) || existsSync(join(dir, '.jj', 'repo'));
const read = (checkout: string) => (hasGit(checkout) ? readRepository(checkout) : readJjWorkspace(checkout));

/** A repository that merely lies inside another is no submodule, and stays apart. */
function outermost(repository: Repository, home: string): Repository {
  const place = repository.firstCheckout ?? repository.mainWorktree;
  const above = folderAbove(place, home, (dir) => submodulesOf(dir).includes(place) && isCheckout(dir));
  if (!above) return repository;
  const outer = outermost(read(above), home);
  const { checkout, branch } = repository;
  return checkout === place ? outer : { ...outer, checkout, branch };
}

export function findRepository(folder: string, home: string): Found {
  const checkout = isCheckout(folder) ? folder : folderAbove(folder, home, isCheckout);
  if (!checkout) return {};
  const nearest = read(checkout);
  const repository = outermost(nearest, home);
  if (hasGit(checkout)) return { repository, part: repository === nearest ? undefined : nearest };
  const isWhole = folder === repository.mainWorktree;
  return { repository, part: isWhole ? undefined : { checkout: folder, mainWorktree: folder } };
}
