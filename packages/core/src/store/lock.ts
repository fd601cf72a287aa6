import { closeSync, existsSync, openSync } from 'node:fs';
import { PRIVATE_FILE_MODE } from '@hive-mind/shim-core/internal';
import { openDatabase } from './sqlite.js';
import { asStoreError, StoreError } from './store-error.js';

/**
 * Gives the way to release the lock, or nothing if another holds it. It is SQLite's lock on an empty file, which
 * the system releases when its holder dies, so it is never stale.
 */
export function tryLock(path: string, waitMs = 0): (() => void) | undefined {
  // Closing any descriptor of a file drops the process's locks on it, so an existing one is not opened here.
  if (!existsSync(path)) closeSync(openSync(path, 'a', PRIVATE_FILE_MODE));
  const db = openDatabase(path, { readOnly: false, timeout: waitMs });
  try {
    db.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
    return () => db.close();
  } catch (error) {
    db.close();
    const failure = asStoreError(error, path);
    if (failure instanceof StoreError && failure.problem === 'busy') return undefined;
    throw failure;
  }
}
