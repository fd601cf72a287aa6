// A console holds a lock for as long as it lives, and lives for as long as its record is there.
// So a record that outlived its process misleads nobody, and stopping needs no signal to a process id.
import { closeSync, existsSync, openSync } from 'node:fs';
import { openDatabase } from '@hive-mind/core';
import {
  dataPath,
  makePrivateDir,
  PRIVATE_FILE_MODE,
  parseObject,
  readIfExists,
} from '@hive-mind/shim-core/internal';

export interface ConsoleRecord {
  pid: number;
  port: number;
  token: string;
  lan: boolean;
}

/** What `web` asks of the process that it starts. */
export interface ConsoleRequest {
  dataDir: string;
  port?: number;
  lan: boolean;
}

/** Longer than anyone who only looks holds the lock. */
const LOCK_WAIT_MS = 200;

export const recordPath = (dataDir: string): string => dataPath(dataDir, 'web', 'console.json');
export const lockPath = (dataDir: string): string => dataPath(dataDir, 'web', 'console.lock');

export const readRecord = (dataDir: string): ConsoleRecord | undefined =>
  parseObject(readIfExists(recordPath(dataDir)) ?? '') as ConsoleRecord | undefined;

/** Node has no file lock that dies with its process, and SQLite has. Gives what releases it, unless it is held. */
function lock(dataDir: string): (() => void) | undefined {
  const db = openDatabase(lockPath(dataDir), { readOnly: false, timeout: LOCK_WAIT_MS });
  try {
    db.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return () => db.close();
  } catch (error) {
    db.close();
    if (String(error).includes('database is locked')) return undefined;
    throw error;
  }
}

export function takeLock(dataDir: string): (() => void) | undefined {
  makePrivateDir(dataPath(dataDir, 'web'));
  closeSync(openSync(lockPath(dataDir), 'a', PRIVATE_FILE_MODE));
  return lock(dataDir);
}

export function isRunning(dataDir: string): boolean {
  if (!existsSync(lockPath(dataDir))) return false;
  const release = lock(dataDir);
  release?.();
  return !release;
}
