// How a hook hands work to a process of its own. Each kind of work has one process at most.
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { dataPath, makePrivateDir, PRIVATE_FILE_MODE } from '@hive-mind/shim-core/internal';
import { readInstallRecord } from './install-records.js';
import { tryLock } from './store/lock.js';

const CLI = 'hive-mind-cli';

/** This variable tells the process which folder its environment comes from. */
export const WOKEN_IN = 'HIVE_MIND_WOKEN_IN';

export interface BackgroundWork {
  /** The CLI's arguments. */
  args: string[];
  /** This file is there from a change until the process has begun a round that will see it. */
  due: string;
  /** The process holds this lock. */
  lock: string;
}

/** The installed command, else the one that this code came with. */
function cliScript(dataDir: string): string {
  const build = readInstallRecord(dataDir, CLI)?.build;
  return join(build ? dataPath(dataDir, 'runtime', CLI, build) : __dirname, `${CLI}.cjs`);
}

/** Asks for a round of the work, and starts the process unless it is running. It neither waits nor throws. */
export function wakeInBackground(dataDir: string, { args, due, lock }: BackgroundWork): void {
  try {
    makePrivateDir(dirname(due));
    // In this order: the process looks for the file once more after it has let go of the lock.
    writeFileSync(due, '', { mode: PRIVATE_FILE_MODE });
    const release = tryLock(lock);
    if (!release) return;
    release();

    // Loaded late: it costs 4 ms, and most hooks never start a process.
    const { spawn }: typeof import('node:child_process') = require('node:child_process');
    spawn(process.execPath, [cliScript(dataDir), ...args], {
      cwd: dataDir,
      env: {
        ...process.env,
        HIVE_MIND_DATA_DIR: dataDir,
        [WOKEN_IN]: process.env[WOKEN_IN] ?? process.cwd(),
      },
      detached: true,
      stdio: 'ignore',
      windowsHide: true,
    })
      .on('error', () => {})
      .unref();
  } catch {
    // A hook's answer must not be lost over this. The work stays undone, and its own status shows that.
  }
}
