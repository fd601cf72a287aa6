// A console holds a lock for as long as it lives, and lives for as long as its record is there.
// So a record that outlived its process misleads nobody, and stopping needs no signal to a process id.
import { existsSync } from 'node:fs';
import { tryLock } from '@hive-mind/core';
import { dataPath, makePrivateDir, parseObject, readIfExists } from '@hive-mind/shim-core/internal';

export interface ConsoleRecord {
  pid: number;
  port: number;
  token: string;
  lan: boolean;
  terminals?: boolean;
  /** Of its certificate, if it serves HTTPS: the SHA-256 fingerprint, and the host names of one that the user gave. */
  fingerprint?: string;
  names?: string[];
}

/** What `web` asks of the process that it starts. */
export interface ConsoleRequest {
  dataDir: string;
  port?: number;
  lan: boolean;
  terminals: boolean;
  /** The paths of the user's own certificate and its key. */
  cert?: string;
  key?: string;
}

/** Longer than anyone who only looks holds the lock. */
const LOCK_WAIT_MS = 200;

export const recordPath = (dataDir: string): string => dataPath(dataDir, 'web', 'console.json');
export const lockPath = (dataDir: string): string => dataPath(dataDir, 'web', 'console.lock');

export const certificatePath = (dataDir: string): string => dataPath(dataDir, 'web', 'certificate.pem');

export const readRecord = (dataDir: string): ConsoleRecord | undefined =>
  parseObject(readIfExists(recordPath(dataDir)) ?? '') as ConsoleRecord | undefined;

export function takeLock(dataDir: string): (() => void) | undefined {
  makePrivateDir(dataPath(dataDir, 'web'));
  return tryLock(lockPath(dataDir), LOCK_WAIT_MS);
}

export function isRunning(dataDir: string): boolean {
  if (!existsSync(lockPath(dataDir))) return false;
  const release = takeLock(dataDir);
  release?.();
  return !release;
}
