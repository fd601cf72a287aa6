import { existsSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { homeDir } from './data-dir.js';
import { beginningOf, type Repository } from './git.js';
import { errorCode } from './private-files.js';
import { findRepository } from './repository.js';

/** The key of the frames that belong to every project. */
export const PERSONAL = 'personal';

export interface Project {
  /** The normalised remote, else `root`, else `source:<name>` for a conversation with no folder. */
  key: string;
  /** The main worktree or, outside a repository, the folder. */
  root?: string;
  /** The worktree in use. */
  checkout?: string;
  branch?: string;
}

/** History names folders that are gone; they keep the name that they had. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return resolve(path);
  }
}

export const projectStorePath = (root: string): string => join(root, '.hive-mind', 'workspace.mind');

function projectOf({ mainWorktree, remote, checkout, branch }: Repository): Project {
  const root = realPath(mainWorktree);
  return { key: remote ?? root, root, checkout, branch };
}

export function resolveProject(cwd: string, source = 'unknown'): Project {
  if (!cwd) return { key: `source:${source}` };
  // A Windows path seen from elsewhere must not be taken as relative to here.
  if (!isAbsolute(cwd) && cwd[1] === ':') return { key: cwd, root: cwd };
  const folder = realPath(cwd);
  const { repository, part } = findRepository(folder, realPath(homeDir()));
  // A part that was given a store of its own is meant to stay apart.
  if (part && existsSync(projectStorePath(part.mainWorktree))) return projectOf(part);
  return repository ? projectOf(repository) : { key: folder, root: folder, checkout: folder };
}

/**
 * The submodule, or the subfolder or workspace of a jj repository, that a folder is in, as if it were a project.
 * Settings, history and older memory may name it so.
 */
export function partAt(folder: string): Project | undefined {
  try {
    const part = isAbsolute(folder) && findRepository(realPath(folder), realPath(homeDir())).part;
    return part ? projectOf(part) : undefined;
  } catch (error) {
    // It is asked about other projects' folders, and one that cannot be read must not stop this one.
    if (errorCode(error)) return undefined;
    throw error;
  }
}

/** 0 if it is gone, or the disk does not say. */
export const folderMadeAt = (folder: string): number =>
  statSync(folder, { throwIfNoEntry: false })?.birthtimeMs ?? 0;

/** When the folder was made, if that is after `lastUsed` and a new repository is in it. */
export function replacedSince(root: string, lastUsed: number): number | undefined {
  const madeAt = folderMadeAt(root);
  if (madeAt <= lastUsed || !existsSync(join(root, '.git'))) return undefined;
  // A folder that was restored from a backup is new too, but its repository is not. A reflog counts whole seconds.
  const began = beginningOf(root)?.at;
  const isNew = began ? began + 1000 > lastUsed : !existsSync(join(root, '.git', 'logs'));
  return isNew ? madeAt : undefined;
}

export const isEarlierProject = ({ key, root }: Project): boolean =>
  key.startsWith('before-') && key.endsWith(`:${root}`);

/** The project for what was said in a folder before the checkout that is there now, which began at `time`. */
export const earlierProject = (root: string, time: number): Project => ({
  key: `before-${new Date(time).toISOString().slice(0, 10)}:${root}`,
  root,
});
