import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { type Repository, readRepository, remoteIn } from './git.js';
import { readIfExists } from './private-files.js';

/** A Jujutsu workspace that has no `.git`. jj has no current branch. */
export function readJjWorkspace(checkout: string): Repository {
  const link = join(checkout, '.jj', 'repo');
  // In any workspace but the first, it is a file that points at the first one's.
  const repo = statSync(link).isFile() ? resolve(checkout, '.jj', readFileSync(link, 'utf8').trim()) : link;
  const store = join(repo, 'store');
  const gitDir = resolve(store, readIfExists(join(store, 'git_target'))?.trim() ?? 'git');
  if (basename(gitDir) === '.git' && existsSync(gitDir))
    return { ...readRepository(dirname(gitDir)), checkout, branch: undefined };
  const mainWorktree = dirname(dirname(repo));
  return {
    checkout,
    mainWorktree,
    remote: remoteIn(readIfExists(join(gitDir, 'config')) ?? '', mainWorktree),
  };
}
