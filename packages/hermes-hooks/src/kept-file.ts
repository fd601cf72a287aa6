import { spawn } from 'node:child_process';
import { dirname, join } from 'node:path';
import { UserError } from '@hive-mind/core';
import type { KeptFile } from '@hive-mind/engine';
import { asRecord, makePrivateDir, readIfExists, realPath } from '@hive-mind/shim-core/internal';
import { configValue } from './config-yaml.js';
import { hermesHomes } from './homes.js';
import { ENTRY_SEPARATOR, memoryFile } from './mirror/memory-files.js';
import { findPython } from './python.js';

const FILES = [
  { name: 'MEMORY.md', chars: 2200, setting: 'memory_char_limit' },
  { name: 'USER.md', chars: 1375, setting: 'user_char_limit' },
];
const LOCK_TIMEOUT_MS = 10_000;

/** Node has no `flock`, so Python holds the lock until its stdin closes. */
const HOLD_LOCK = `import sys
lock = open(sys.argv[1], "a+")
if sys.platform == "win32":
    import msvcrt
    lock.seek(0)
    msvcrt.locking(lock.fileno(), msvcrt.LK_LOCK, 1)
else:
    import fcntl
    fcntl.flock(lock, fcntl.LOCK_EX)
print("locked", flush=True)
sys.stdin.read()`;

/** Runs `work` under the lock that Hermes's own writers take. */
async function withHermesLock(path: string, work: () => void): Promise<void> {
  makePrivateDir(dirname(path));
  const python = findPython(process.env);
  const holder = spawn(python, ['-I', '-c', HOLD_LOCK, `${path}.lock`], {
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

/** For a profile's `MEMORY.md` or `USER.md`. */
export function keptFile(path: string): KeptFile | undefined {
  const file = hermesHomes(process.env)
    .flatMap((home) => FILES.map((each) => ({ ...each, home, path: memoryFile(home, each.name) })))
    .find((each) => realPath(each.path) === realPath(path));
  if (!file) return undefined;
  const set = asRecord(configValue(readIfExists(join(file.home, 'config.yaml')) ?? '').memory)[file.setting];
  return {
    host: 'Hermes',
    separator: ENTRY_SEPARATOR,
    maxChars: typeof set === 'number' ? set : file.chars,
    whileLocked: (work) => withHermesLock(file.path, work),
  };
}
