import { rmdirSync, rmSync } from 'node:fs';
import { UserError } from '@hive-mind/core';
import { dataPath, describeError, ifExists, listDir } from '@hive-mind/shim-core/internal';
import { certificatePath, isRunning, lockPath, readRecord, recordPath } from './state.js';

const STOP_MS = 10_000;

/** Returns once the console has gone. */
export function stopConsole(dataDir: string): { stopped: boolean; pid?: number } {
  const stopped = isRunning(dataDir);
  const pid = stopped ? readRecord(dataDir)?.pid : undefined;
  const deadline = Date.now() + STOP_MS;
  // One that is only just starting writes its record later. Each look at the lock waits a moment for it.
  do {
    if (Date.now() > deadline) {
      throw new UserError(
        `The console${pid ? `, process ${pid},` : ''} does not respond. It will stop as soon as it runs again.`,
      );
    }
    rmSync(recordPath(dataDir), { force: true });
  } while (isRunning(dataDir));
  return { stopped, pid };
}

export function stopAndSay(dataDir: string): string | undefined {
  try {
    return stopConsole(dataDir).stopped ? 'Stopped the console.' : undefined;
  } catch (error) {
    return error instanceof UserError ? error.message : `Could not stop the console: ${describeError(error)}`;
  }
}

/** Stops the console, and deletes its files. Its log goes with the others. */
export function removeConsole(dataDir: string): void {
  stopConsole(dataDir);
  for (const path of [lockPath(dataDir), certificatePath(dataDir)]) rmSync(path, { force: true });
  const dir = dataPath(dataDir, 'web');
  if (listDir(dir).length === 0) ifExists(() => rmdirSync(dir));
}
