import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readInstallRecord, tryLock, type Upkeep } from '@hive-mind/core';
import { dataPath, PRIVATE_FILE_MODE, type Settings } from '@hive-mind/shim-core/internal';

const CLI = 'hive-mind-cli';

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

/** The installed command, else the one that this code came with. */
function cliScript(dataDir: string): string {
  const build = readInstallRecord(dataDir, CLI)?.build;
  return join(build ? dataPath(dataDir, 'runtime', CLI, build) : __dirname, `${CLI}.cjs`);
}

/** Asks for a background sync, if the user wants those, and starts the process unless it is running. It never waits. */
function wakeSync({ dataDir, settings }: { dataDir: string; settings: Settings }): void {
  if (!settings.sync_after_session || !existsSync(syncPath(dataDir, 'server'))) return;
  try {
    wake(dataDir);
  } catch {
    // A hook's answer must not be lost over this. What has not been sent shows in `sync status`.
  }
}

/** The part of this feature that a hook carries. */
export const backgroundSync: Upkeep = { log: 'sync', afterWrite: wakeSync };

function wake(dataDir: string): void {
  // In this order: the process looks for the file once more after it has let go of the lock.
  writeFileSync(syncPath(dataDir, 'due'), '', { mode: PRIVATE_FILE_MODE });
  const release = tryLock(syncPath(dataDir, 'backgroundLock'));
  if (!release) return;
  release();

  // Loaded late: it costs 4 ms, and most hooks never start a process.
  const { spawn }: typeof import('node:child_process') = require('node:child_process');
  spawn(process.execPath, [cliScript(dataDir), 'sync', 'background'], {
    cwd: dataDir,
    env: { ...process.env, HIVE_MIND_DATA_DIR: dataDir },
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  })
    .on('error', () => {})
    .unref();
}
