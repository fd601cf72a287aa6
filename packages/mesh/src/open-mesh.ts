import { existsSync } from 'node:fs';
import { openForWriting, type Store, StoreError } from '@hive-mind/core';
import {
  dataPath,
  earlierProject,
  loadPolicy,
  mergedKeys,
  type Project,
  quoteForShell,
  replacedSince,
  wasCloned,
} from '@hive-mind/shim-core/internal';
import { databasePath, hasSignIns } from './files.js';
import { Mesh } from './mesh.js';
import { type PeerRow, runs } from './peers.js';
import { MIGRATIONS, PROJECT_TABLES } from './schema.js';
import { admitSignIns } from './sessions.js';
import { tidy } from './tidy.js';

/** Dozens of racers may queue for the lock. */
const COMMAND_BUSY_MS = 15_000;

export interface OpenOptions {
  busyMs?: number;
  /** By default, the project's checkout. */
  folder?: string;
}

/** Runs `work` on the database, which is made if need be. */
export function withDatabase<Result>(
  dataDir: string,
  work: (store: Store) => Result,
  { busyMs = COMMAND_BUSY_MS }: OpenOptions = {},
): Result {
  const path = databasePath(dataDir);
  let store: Store | undefined;
  try {
    // It is small and short-lived, so even a hook migrates it, and with no backup.
    store = openForWriting(path, { busyMs, migrations: MIGRATIONS, beforeMigrating() {} });
    // A power cut ends every session, so it may as well take their last moment with it.
    store.exec('PRAGMA synchronous = NORMAL');
    return work(store);
  } catch (error) {
    if (error instanceof StoreError && error.problem === 'damaged' && error.path === path)
      error.message = `${path} is damaged. Delete its folder with \`rm -r ${quoteForShell(dataPath(dataDir, 'mesh'))}\` to start the mesh afresh; memory is not in it.`;
    throw error;
  } finally {
    store?.close();
  }
}

export const hasDatabase = (dataDir: string): boolean => existsSync(databasePath(dataDir));

export function eraseProject(store: Store, key: string): void {
  const no = store.value<number>('SELECT no FROM projects WHERE key = ?', key);
  if (!no) return;
  // A terminal that is running could not be reached or stopped without its peer.
  const kept = store
    .all<Pick<PeerRow, 'name' | 'runner'>>(
      'SELECT name, runner FROM peers WHERE project = ? AND pane IS NOT NULL',
      no,
    )
    .flatMap(({ name, runner }) => (runs(runner) ? name : []));
  for (const table of PROJECT_TABLES.filter((each) => each !== 'peers'))
    store.run(`DELETE FROM ${table} WHERE project = ?`, no);
  store.run(
    'DELETE FROM peers WHERE project = ? AND name NOT IN (SELECT value FROM json_each(?))',
    no,
    JSON.stringify(kept),
  );
  if (kept.length === 0) store.run('DELETE FROM projects WHERE no = ?', no);
}

/** A new repository inherits nothing from the folder that was at its path. */
function setApartEarlier(store: Store, root: string): void {
  const replacedAt = () => {
    const query = `SELECT max(tidied_at, coalesce((SELECT max(at) FROM events WHERE project = no), 0)) FROM projects WHERE key = ?`;
    const lastUsed = store.value<number>(query, root);
    // The clock is read in whole milliseconds, and a folder's time is not.
    return lastUsed && replacedSince(root, lastUsed + 1);
  };
  if (!replacedAt()) return;
  store.transaction(() => {
    const time = replacedAt();
    if (!time) return;
    const { key } = earlierProject(root, time);
    eraseProject(store, key);
    store.run('UPDATE projects SET key = ? WHERE key = ?', key, root);
  });
}

/** A project keeps its mesh when it gains a remote, or is merged into one that has none. */
function projectRow(store: Store, { key, root }: Project, keys: string[]): number {
  const rowOf = (name: string) => store.value<number>('SELECT no FROM projects WHERE key = ?', name);
  if (root) setApartEarlier(store, root);
  return (
    rowOf(key) ??
    store.transaction(() => {
      const former = [...keys, ...(root && !wasCloned(root) ? [root] : [])].map(rowOf).find(Boolean);
      if (former) store.run('UPDATE projects SET key = ? WHERE no = ?', key, former);
      else store.run('INSERT INTO projects (key, root) VALUES (?, ?)', key, root ?? null);
      return rowOf(key) as number;
    })
  );
}

/** Opens a project's mesh for as long as `work` takes. It checks no setting: `requireAccess` does. */
export function withMesh<Result>(
  dataDir: string,
  project: Project,
  work: (mesh: Mesh) => Result,
  options?: OpenOptions,
): Result {
  const policy = loadPolicy(dataDir);
  const keys = mergedKeys(policy.settings, project.key);
  const filed = { ...project, key: keys[0] ?? project.key };
  const open = (store: Store) => {
    store.db.function('is_shown', (folder: string) =>
      Number(!folder || !policy.whyNotStore({ project, folder })),
    );
    const mesh = new Mesh(
      dataDir,
      policy.settings,
      store,
      filed,
      projectRow(store, filed, keys),
      options?.folder ?? project.checkout ?? '',
    );
    if (hasSignIns(dataDir, filed.key)) mesh.change(() => admitSignIns(mesh));
    tidy(mesh);
    return work(mesh);
  };
  return withDatabase(dataDir, open, options);
}
