import { closeSync, existsSync, openSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  makePrivateDir,
  PRIVATE_FILE_MODE,
  projectStorePath,
  sleepSync,
} from '@hive-mind/shim-core/internal';
import { MIGRATIONS, type Migration } from './migrations/index.js';
import { openDatabase } from './sqlite.js';
import { Store } from './store.js';
import { asStoreError, StoreError } from './store-error.js';
import { sparePath } from './store-files.js';

/** "HIVE" */
export const APPLICATION_ID = 0x48495645;

/** A higher number is a bad byte, and no later release. */
const MAX_FORMAT = 30;

export interface OpenOptions {
  busyMs: number;
  /** Only commands migrate. This runs first, to take a backup. */
  beforeMigrating?(store: Store): void;
  /** Opens an older store as it is, for a caller that uses only what every format has. */
  anyFormat?: boolean;
  migrations?: readonly Migration[];
}

/** Nothing if there is no store yet. */
export function openForReading(
  path: string,
  { busyMs, anyFormat, migrations = MIGRATIONS }: OpenOptions,
): Store | undefined {
  if (!existsSync(path)) return undefined;
  return withStore(path, true, busyMs, (store) => {
    // One snapshot for all that is read, and one lock in place of a lock for each statement.
    store.exec('BEGIN');
    const version = schemaVersion(store, migrations);
    if (version === migrations.length || (anyFormat && version > 0)) return store;
    if (version > 0) throw new StoreError('outdated', path);
    store.close();
    return undefined;
  });
}

export function openForWriting(path: string, options: OpenOptions): Store {
  const { busyMs, anyFormat, beforeMigrating, migrations = MIGRATIONS } = options;
  if (!existsSync(path)) createPrivately(path);
  return withStore(path, false, busyMs, (store) => {
    const version = schemaVersion(store, migrations);
    // A commit must be on disk before its spool file goes, and deleted text must leave the file.
    store.exec('PRAGMA synchronous = FULL; PRAGMA secure_delete = ON');
    if (version === migrations.length || (anyFormat && version > 0)) return store;

    if (version === 0) switchToWal(store, Date.now() + busyMs);
    else if (beforeMigrating) beforeMigrating(store);
    else throw new StoreError('outdated', path);
    return migrated(store, migrations);
  });
}

/** A store that no other process can see, and that is gone once it is closed. */
export const openScratchStore = (): Store => withStore('', false, 0, (store) => migrated(store, MIGRATIONS));

function migrated(store: Store, migrations: readonly Migration[]): Store {
  store.transaction(() => {
    // Read again under the lock: several hooks can find the same empty file.
    for (const migration of migrations.slice(schemaVersion(store, migrations))) {
      if (typeof migration === 'string') store.exec(migration);
      else migration(store);
    }
    store.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${migrations.length}`);
  });
  return store;
}

function withStore<Result>(
  path: string,
  readOnly: boolean,
  timeout: number,
  prepare: (store: Store) => Result,
): Result {
  let store: Store | undefined;
  try {
    store = new Store(path, openDatabase(path, { readOnly, timeout }), readOnly);
    return prepare(store);
  } catch (error) {
    store?.close();
    throw asStoreError(error, path);
  }
}

/** 0 for an empty file. */
function schemaVersion(store: Store, migrations: readonly Migration[]): number {
  // In this order: if a hook creates the schema meanwhile, its tables are never seen without its id.
  const isEmpty = store.value('PRAGMA schema_version') === 0;
  const application = store.value('PRAGMA application_id');
  if (isEmpty && application === 0) return 0;
  const version = store.value<number>('PRAGMA user_version') ?? 0;
  // A file that has our spare beside it was ours, whatever its header says now.
  if (application !== APPLICATION_ID)
    throw new StoreError(existsSync(sparePath(store.path)) ? 'damaged' : 'foreign', store.path);
  if (version < 1 || version > MAX_FORMAT) throw new StoreError('damaged', store.path);
  if (version > migrations.length) throw new StoreError('newer', store.path);
  return version;
}

/** SQLite gives the WAL the mode of the database, so making the file first keeps both private. */
function createPrivately(path: string): void {
  const dir = dirname(path);
  const isInProject = projectStorePath(dirname(dir)) === path;
  // A project whose folder is gone, or not mounted, is not made again.
  if (isInProject && !existsSync(dirname(dir))) throw new StoreError('unwritable', path);
  makePrivateDir(dir);
  if (isInProject) writeFileSync(join(dir, '.gitignore'), '*\n');
  closeSync(openSync(path, 'a', PRIVATE_FILE_MODE));
}

/** SQLite does not apply the busy timeout to this statement. */
function switchToWal(store: Store, deadline: number): void {
  for (;;) {
    try {
      store.exec('PRAGMA journal_mode = WAL');
      return;
    } catch (error) {
      if (!(error instanceof StoreError && error.problem === 'busy') || Date.now() > deadline) throw error;
      sleepSync(5);
    }
  }
}
