// A moved folder or a renamed remote starts an empty project. Only the user can say that it is the same one.
import { existsSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { beginningOf, keysOf, type Project, quoteForShell } from '@hive-mind/shim-core/internal';
import type { Memory } from '../memory.js';
import { listProjects } from '../reports/listings.js';
import { allProjectRows, frameRange, lastFrameNo } from '../store/projects.js';
import { linkedKeys } from './links.js';

const MAX_OFFERED = 3;

const isEmpty = (memory: Memory, project: Project) =>
  memory
    .viewsOf(project, { personal: false })
    .every(({ store, projects }) => projects.every((no) => lastFrameNo(store, no) === frameRange(no)[0]));

/** Renaming a folder marks it as changed, and leaves the times at which it was made and last written to. */
function wasRenamedAfter(folder: string, time: number): boolean {
  const stats = statSync(folder, { throwIfNoEntry: false });
  return stats !== undefined && stats.birthtimeMs <= time && stats.ctimeMs > Math.max(time, stats.mtimeMs);
}

function looksLike(
  old: Required<Pick<Project, 'key' | 'root'>>,
  lastUsed: number,
  key: string,
  root: string,
): boolean {
  const hasSameName = basename(old.key).toLowerCase() === basename(key).toLowerCase();
  // Another repository may have been cloned to the same path since.
  if (old.root === root) return hasSameName || (beginningOf(root)?.at ?? 0) <= lastUsed;
  if (existsSync(old.root)) return false;
  // A folder that moves keeps its remote, so two remotes must share more than a folder's name.
  const isFolder = old.key === old.root;
  return (
    hasSameName || (isFolder && (basename(old.root) === basename(root) || wasRenamedAfter(root, lastUsed)))
  );
}

/** The keys of the projects that an empty one may have been, most recently used first. */
export function earlierSelves(memory: Memory, project: Project): string[] {
  const { key, root } = project;
  if (!root || !isEmpty(memory, project)) return [];
  const known = [...keysOf(memory.settings, key), ...linkedKeys(memory.settings, key)];
  const rows = memory.existing().flatMap(allProjectRows);
  const found = listProjects(memory).filter(
    ({ project: old, last_at }) =>
      !known.includes(old) &&
      rows.some(
        (row) =>
          row.key === old &&
          row.root &&
          looksLike({ key: old, root: row.root }, Date.parse(last_at), key, root),
      ),
  );
  return [...new Set(found.map(({ project: old }) => old))].slice(0, MAX_OFFERED);
}

/** For a command that is run in the empty project. */
export const mergeAdvice = (earlier: string): string =>
  `This project has no memory, and may be the same as ${earlier}. If it is, run: hive-mind project merge ${quoteForShell(earlier)}`;
