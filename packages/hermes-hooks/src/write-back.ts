import { spawn } from 'node:child_process';
import { dirname, join } from 'node:path';
import { UserError } from '@hive-mind/core';
import {
  asRecord,
  makePrivateDir,
  readIfExists,
  realPath,
  writePrivateFile,
} from '@hive-mind/shim-core/internal';
import { configValue } from './config-yaml.js';
import { ENTRY_SEPARATOR, memoryFile, readEntries } from './mirror/memory-files.js';
import { findPython } from './python.js';

const DEFAULT_LIMIT_CHARS = 2200;
const LOCK_TIMEOUT_MS = 10_000;

/** Runs `work` under the lock that Hermes's own writers take. */
async function withHermesLock(path: string, work: () => void): Promise<void> {
  const python = findPython(process.env);
  const holder = spawn(python, [join(__dirname, 'plugins', 'hermes', 'hold_lock.py'), `${path}.lock`], {
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  try {
    const isLocked = await new Promise((resolve) => {
      holder.stdout.once('data', () => resolve(true));
      for (const event of ['error', 'exit']) holder.once(event, () => resolve(false));
      setTimeout(resolve, LOCK_TIMEOUT_MS, false).unref();
    });
    if (!isLocked) throw new UserError(`${python} could not lock ${path}, so it was not changed.`);
    work();
  } finally {
    holder.kill();
  }
}

function sizeLimit(home: string): number {
  const limit = asRecord(configValue(readIfExists(join(home, 'config.yaml')) ?? '').memory).memory_char_limit;
  return typeof limit === 'number' ? limit : DEFAULT_LIMIT_CHARS;
}

/** Adds all of these to `MEMORY.md`, or none. */
export function appendEntries(home: string, entries: string[]): Promise<void> {
  const path = memoryFile(home, 'MEMORY.md');
  makePrivateDir(dirname(path));
  return withHermesLock(path, () => {
    const text = [...new Set([...readEntries(path), ...entries])].join(ENTRY_SEPARATOR);
    // Hermes counts code points.
    const [size, limit] = [[...text].length, sizeLimit(home)];
    if (size > limit) {
      throw new UserError(
        `${path} would have ${size} characters, and Hermes allows ${limit}. It was not changed.`,
      );
    }
    writePrivateFile(realPath(path), text);
  });
}
