// Sync's own files, in `sync/` in the data folder. How far it has got is not among them: that is in each store.
import { existsSync, rmdirSync, rmSync } from 'node:fs';
import { UserError } from '@hive-mind/core';
import {
  dataPath,
  listDir,
  parseObject,
  readIfExists,
  writePrivateFile,
} from '@hive-mind/shim-core/internal';
import type { Address } from './address.js';
import { allSyncPaths, syncPath } from './wake.js';

/** Projects are named by key. */
export interface Choices {
  include: string[];
  exclude: string[];
  /** Nothing is synced but `include`. */
  only: boolean;
}

export interface LastRun {
  /** Times are ISO 8601. */
  synced_at?: string;
  background_at?: string;
  failing_since?: string;
  error?: string;
  /** What background runs could not scrub, kept until a run that the user sees. */
  unscrubbed?: string[];
}

interface Files {
  server: Address;
  choices: Choices;
  machine: { name: string; inode: string; place: string };
  homes: Record<string, string>;
  lastRun: LastRun;
}

export function readState<File extends keyof Files>(dataDir: string, file: File): Files[File] | undefined {
  const path = syncPath(dataDir, file);
  const text = readIfExists(path);
  const state = text === undefined ? undefined : parseObject(text);
  // The choices may hold exclusions. Any other file can be made again.
  if (text !== undefined && !state && file === 'choices') throw damaged(path);
  return state as Files[File] | undefined;
}

const damaged = (path: string) =>
  new UserError(`${path} is damaged, and nothing is synced until it is mended or deleted.`);

export function writeState<File extends keyof Files>(dataDir: string, file: File, state: Files[File]): void {
  writePrivateFile(syncPath(dataDir, file), `${JSON.stringify(state, null, 2)}\n`);
}

export function readChoices(dataDir: string): Choices {
  const { include = [], exclude = [], only = false } = readState(dataDir, 'choices') ?? {};
  const isNames = (list: unknown) => Array.isArray(list) && list.every((name) => typeof name === 'string');
  if (!isNames(include) || !isNames(exclude)) throw damaged(syncPath(dataDir, 'choices'));
  return { include, exclude, only };
}

export const isSyncOn = (dataDir: string): boolean => existsSync(syncPath(dataDir, 'server'));

export function requireAddress(dataDir: string): Address {
  if (!isSyncOn(dataDir)) throw new UserError('Sync is off. `sync init <url>` turns it on.');
  const address = readState(dataDir, 'server');
  // The driver would fill the gaps from the environment, and connect to some other server.
  if (!address?.host || !address.port || !address.user || !address.database || !address.tls)
    throw new UserError(`${syncPath(dataDir, 'server')} is damaged. Run \`sync init <url>\` again.`);
  return address;
}

/** For a purge. The server keeps what it has. */
export function removeSyncFiles(dataDir: string): void {
  const dir = dataPath(dataDir, 'sync');
  const paths = listDir(dir).map((name) => dataPath(dataDir, 'sync', name));
  // A write that was cut short leaves a file whose name goes on.
  const isOurs = (path: string) => allSyncPaths(dataDir).includes(path.replace(/\.\d+\.tmp$/, ''));
  for (const path of paths.filter(isOurs)) rmSync(path, { force: true });
  if (paths.every(isOurs) && existsSync(dir)) rmdirSync(dir);
}
