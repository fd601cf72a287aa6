// Any page may owe a word, a title or a link to any frame of its project. So all of them go when one is erased.
import { existsSync, rmdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import {
  LIST,
  type Removal,
  type Store,
  StoreError,
  type TombstoneReason,
  type Upkeep,
} from '@hive-mind/core';
import { listDir } from '@hive-mind/shim-core/internal';
import { pagesWithout, syncFolder } from './page-files.js';

/** A row of `wikis`. */
export interface Copy {
  project: number;
  root: string;
  folder: string;
  /** What its pages were made from. With none, it has no pages. */
  stamp: string | null;
}

export const OWN = '';
/** A stamp that no state of a store has. */
export const UNFINISHED = 'unfinished';

/** Beside the store, so that an isolated project's pages stay in its folder. */
export const wikiRoot = (storePath: string): string => join(dirname(storePath), 'wiki');

export const pathOf = (store: Store, { root, folder }: Pick<Copy, 'root' | 'folder'>): string =>
  join(root || wikiRoot(store.path), folder);

export const copiesOf = ({ store, projects }: { store: Store; projects: number[] }): Copy[] =>
  store.all<Copy>(`SELECT * FROM wikis WHERE project IN ${LIST}`, JSON.stringify(projects));

function removeIfEmpty(dir: string): void {
  if (existsSync(dir) && listDir(dir).length === 0) rmdirSync(dir);
}

/** All of a copy's pages, or those that cite one of some frames. Gives what may still hold their text. */
export function removePages(store: Store, copy: Copy, citing?: string[]): string[] {
  if (copy.stamp === null) return [];
  const path = pathOf(store, copy);
  const isVault = copy.root !== OWN;
  // It may have been moved, or be on a disk that is not mounted.
  if (isVault && !existsSync(path)) return [path];
  try {
    const staying = citing ? pagesWithout(path, citing) : new Map();
    const { kept } = syncFolder(path, staying, { keepEdits: isVault });
    if (!isVault) removeIfEmpty(dirname(path));
    return kept.filter((file) => !staying.has(basename(file)));
  } catch {
    return [path];
  }
}

/** Any other removal is housekeeping, which hooks and agents do often, and must not empty a vault. */
const ERASURES: TombstoneReason[] = ['forgotten', 'expired', 'withheld'];

/**
 * The clones of a project have a row each, and share their folders. A hook cannot print a warning, so pages that it
 * failed to delete are recorded for later.
 */
function takeDownWikis(store: Store, { projects, ids, reason }: Removal): void {
  const citing = reason && !ERASURES.includes(reason) ? ids : undefined;
  const folders = new Map(
    copiesOf({ store, projects })
      .filter(({ stamp }) => stamp !== null)
      .map((copy) => [pathOf(store, copy), copy]),
  );
  for (const copy of folders.values()) {
    const left = removePages(store, copy, citing);
    for (const path of left) store.run("INSERT OR IGNORE INTO meta VALUES ('unscrubbed:' || ?, NULL)", path);
    const stamp = citing || left.length > 0 ? UNFINISHED : null;
    store.run('UPDATE wikis SET stamp = ? WHERE root = ? AND folder = ?', stamp, copy.root, copy.folder);
  }
}

/** The part of this feature that a hook carries. */
export const wikiTakeDown: Upkeep = { onRemoval: takeDownWikis };

/** What could not be taken down since this was last asked. */
export function takeUnscrubbed(store: Store): string[] {
  return store
    .all<{ path: string }>("DELETE FROM meta WHERE key GLOB 'unscrubbed:*' RETURNING substr(key, 12) AS path")
    .map(({ path }) => path);
}

/** For a store that is going, and may be too damaged to list its pages. */
export function removeOwnWiki(storePath: string): void {
  const root = wikiRoot(storePath);
  for (const folder of listDir(root)) syncFolder(join(root, folder), new Map(), { keepEdits: false });
  removeIfEmpty(root);
}

/** The folders of exported pages that a store lists, if it can be read. */
export function exportedFolders(open: () => Store | undefined): string[] {
  try {
    const copies = open()?.all<Copy>(
      "SELECT DISTINCT root, folder FROM wikis WHERE root <> '' AND stamp IS NOT NULL",
    );
    return copies?.map(({ root, folder }) => join(root, folder)) ?? [];
  } catch (error) {
    if (error instanceof StoreError) return [];
    throw error;
  }
}
