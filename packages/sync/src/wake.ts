import { existsSync } from 'node:fs';
import { type Upkeep, wakeInBackground } from '@hive-mind/core';
import { dataPath, type Settings } from '@hive-mind/shim-core/internal';

const SYNC_FILES = {
  /** There while sync is on. */
  server: 'server.json',
  /** Which projects are synced, and what this machine is called. Both outlast `sync off`. */
  choices: 'choices.json',
  machine: 'machine.json',
  /** The folders of isolated projects, for when one is not mounted. */
  homes: 'homes.json',
  lastRun: 'last-run.json',
  /** There from the end of a turn until a background sync has begun that will see it. */
  due: 'due',
  runLock: 'run.lock',
  backgroundLock: 'background.lock',
} as const;

export const syncPath = (dataDir: string, file: keyof typeof SYNC_FILES): string =>
  dataPath(dataDir, 'sync', SYNC_FILES[file]);

export const allSyncPaths = (dataDir: string): string[] =>
  Object.values(SYNC_FILES).map((name) => dataPath(dataDir, 'sync', name));

function wakeSync({ dataDir, settings }: { dataDir: string; settings: Settings }): void {
  if (!settings.sync_after_session || !existsSync(syncPath(dataDir, 'server'))) return;
  wakeInBackground(dataDir, {
    args: ['sync', 'background'],
    due: syncPath(dataDir, 'due'),
    lock: syncPath(dataDir, 'backgroundLock'),
  });
}

/** The part of this feature that a hook carries. */
export const backgroundSync: Upkeep = { log: 'sync', afterWrite: wakeSync };
