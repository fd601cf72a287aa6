import { existsSync, rmdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import {
  changeSettingsOf,
  deleteStore,
  LIST,
  type Memory,
  rebuildFacts,
  rebuildIndex,
  type Store,
  scrubFeatures,
  type View,
} from '@hive-mind/core';
import { dataPath, type JsonObject, listDir, ownStorePath } from '@hive-mind/shim-core/internal';
import { copyTraces, copyView, OF_MOVED_FRAMES } from './copy-rows.js';

export interface Move {
  /** The path of the store that takes the memory. */
  to: string;
  /** The projects that leave another store. */
  rowsIn(store: Store): number[];
  /** The paths of own stores that are given up. Each is deleted if nothing is left in it. */
  leaving?: string[];
  /** The changes that send later turns the same way. */
  settings(): JsonObject;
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
    const views = others
      .map((store) => ({ store, projects: rowsIn(store) }))
      .filter(({ store, projects }) => projects.length > 0 || leaving.includes(store.path));
    target.transaction(() => {
      for (const view of views) {
        copyView(view, target);
        copyTraces(view.store, target, leaving.includes(view.store.path) ? undefined : view.projects);
      }
      if (views.length === 0) return;
      rebuildIndex(target);
      rebuildFacts(target);
    });
    changeSettingsOf(memory, settings);
    return {
      emptied: views.map(({ store }) => store),
      moved: views.reduce((sum, view) => sum + clear(memory, view), 0),
    };
  });

  const left = scrubFeatures(memory);
  // Free pages show where an earlier run may have stopped just short of this.
  for (const store of others)
    if (emptied.includes(store) || store.value('PRAGMA freelist_count')) store.rewrite();
  const unscrubbed = others.flatMap((store) => {
    const held = store.emptyWal();
    return emptied.includes(store) ? [...held, ...backupsOf(memory, store)] : [];
  });
  const spent = emptied.filter(
    (store) => leaving.includes(store.path) && !store.value('SELECT 1 FROM frames'),
  );
  for (const { path } of spent) discard(memory, path);
  return { store: to, moved, unscrubbed: [...left, ...[...new Set(unscrubbed)].filter(existsSync)] };
}

/** It leaves no tombstones: the frames live on. */
function clear(memory: Memory, { store, projects }: View): number {
  const list = JSON.stringify(projects);
  for (const feature of memory.features) feature.onRemoval?.(store, { projects });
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
    deleteStore(path);
  } catch {
    // Windows keeps a file that another program has open. It is empty, and stays registered as ours.
    return;
  }
  memory.unregister(path);
  const dir = dirname(path);
  if (listDir(dir).join() !== '.gitignore') return;
  rmSync(join(dir, '.gitignore'));
  rmdirSync(dir);
}
