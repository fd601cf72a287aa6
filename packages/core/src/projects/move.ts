import { existsSync, rmdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { dataPath, type JsonObject, listDir, ownStorePath } from '@hive-mind/shim-core/internal';
import { changeSettings } from '../change-settings.js';
import type { Memory, Shelf } from '../memory.js';
import { rebuildIndex } from '../search/term-index.js';
import { LIST, type Store } from '../store/store.js';
import { takeDownWikis, takeUnscrubbed } from '../wiki/take-down.js';
import { copyShelf, copyTraces, OF_MOVED_FRAMES } from './copy-rows.js';

export interface Move {
  /** The path of the store that takes the memory. */
  to: string;
  /** The projects that leave another store. */
  rowsIn(store: Store): number[];
  /** The paths of own stores that are given up. Each is deleted if nothing is left in it. */
  leaving?: string[];
  /** The changes that send later turns the same way. */
  settings: JsonObject;
}

export interface Moved {
  store: string;
  /** How many frames changed store. */
  moved: number;
  /** Files that may still hold their text. */
  unscrubbed: string[];
}

/** The change to `own_store` that gives up these stores. */
export function withoutStores({ settings }: Memory, paths: string[]): JsonObject {
  const kept = settings.own_store.filter((folder) => !paths.includes(ownStorePath(folder)));
  return { own_store: kept.length > 0 ? kept : undefined };
}

function whileLocked<Result>([first, ...rest]: Store[], work: () => Result): Result {
  return first ? first.transaction(() => whileLocked(rest, work)) : work();
}

/**
 * Two files cannot commit as one. So the copy commits, then the settings change, then the originals go, all while the
 * old stores are locked. Cut short anywhere, the memory is whole where the settings point, and a second run finishes.
 */
export function moveMemory(memory: Memory, { to, rowsIn, leaving = [], settings }: Move): Moved {
  const target = memory.writable(to);
  if (to !== memory.globalPath) memory.register(to);
  const others = memory.existing().filter((store) => store !== target);

  const { emptied, moved } = whileLocked(others, () => {
    const shelves = others
      .map((store) => ({ store, projects: rowsIn(store) }))
      .filter(({ store, projects }) => projects.length > 0 || leaving.includes(store.path));
    target.transaction(() => {
      for (const shelf of shelves) {
        copyShelf(shelf, target);
        copyTraces(shelf.store, target, leaving.includes(shelf.store.path) ? undefined : shelf.projects);
      }
      if (shelves.length > 0) rebuildIndex(target);
    });
    changeSettings(memory.dataDir, settings);
    memory.reloadSettings();
    return {
      emptied: shelves.map(({ store }) => store),
      moved: shelves.reduce((sum, shelf) => sum + clear(shelf), 0),
    };
  });

  const pages = emptied.flatMap(takeUnscrubbed);
  // Rows that SQLite has shifted between pages can leave copies in the gaps, which deleting does not overwrite.
  // Free pages show where an earlier run may have stopped just short of this.
  for (const store of others)
    if (emptied.includes(store) || store.value('PRAGMA freelist_count')) store.exec('VACUUM');
  const held = others.filter((store) => store.value('PRAGMA wal_checkpoint(TRUNCATE)') !== 0);
  const unscrubbed = emptied.flatMap((store) => [
    ...(held.includes(store) ? [store.path, `${store.path}-wal`] : []),
    ...backupsOf(memory, store),
  ]);
  const spent = emptied.filter(
    (store) => leaving.includes(store.path) && !store.value('SELECT 1 FROM frames'),
  );
  for (const { path } of spent) discard(memory, path);
  return { store: to, moved, unscrubbed: [...pages, ...[...new Set(unscrubbed)].filter(existsSync)] };
}

/** It leaves no tombstones: the frames live on. */
function clear({ store, projects }: Shelf): number {
  const list = JSON.stringify(projects);
  takeDownWikis(store, projects);
  store.run(`DELETE FROM occurrences WHERE ${OF_MOVED_FRAMES}`, list);
  const frames = store.run(`DELETE FROM frames WHERE no >> 32 IN ${LIST}`, list);
  store.run(`DELETE FROM sessions WHERE project IN ${LIST}`, list);
  store.run(`DELETE FROM projects WHERE no IN ${LIST}`, list);
  rebuildIndex(store);
  return frames;
}

function backupsOf({ dataDir }: Memory, store: Store): string[] {
  return listDir(dataPath(dataDir, 'backups'))
    .filter((name) => name.includes(basename(store.path)))
    .map((name) => dataPath(dataDir, 'backups', name));
}

function discard(memory: Memory, path: string): void {
  memory.close();
  try {
    for (const suffix of ['', '-wal', '-shm']) rmSync(path + suffix, { force: true });
  } catch {
    // Windows keeps a file that is open. It is empty, and stays registered as ours.
    return;
  }
  memory.unregister(path);
  const dir = dirname(path);
  if (listDir(dir).join() !== '.gitignore') return;
  rmSync(join(dir, '.gitignore'));
  rmdirSync(dir);
}
