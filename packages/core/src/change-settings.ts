import {
  dataPath,
  type JsonObject,
  makePrivateDir,
  onceReleased,
  PRIVATE_FILE_MODE,
  readSettingsFile,
  withPauses,
} from '@hive-mind/shim-core/internal';
import writeFileAtomic from 'write-file-atomic';
import type { Memory } from './memory.js';
import { tryLock } from './store/lock.js';
import { StoreError } from './store/store-error.js';

const LOCK_WAIT_MS = 15_000;

/** Whoever reads the user's choices and writes them back does both in here, so that no other's change is lost. */
export function whileSettingsLocked<Result>(dataDir: string, work: () => Result): Result {
  makePrivateDir(dataDir);
  const release = tryLock(dataPath(dataDir, 'configLock'), LOCK_WAIT_MS);
  if (!release) throw new StoreError('busy', dataPath(dataDir, 'config'));
  try {
    return work();
  } finally {
    release();
  }
}

/** `change` runs under the lock. `undefined` goes back to the default, and settings that we do not know are kept. */
export function changeSettings<Changes extends JsonObject>(
  dataDir: string,
  change: (written: JsonObject) => Changes,
): Changes {
  return whileSettingsLocked(dataDir, () => {
    const written = readSettingsFile(dataDir);
    const changes = change(written);
    const text = `${JSON.stringify(withPauses({ ...written, ...changes }, Date.now), null, 2)}\n`;
    onceReleased(() => writeFileAtomic.sync(dataPath(dataDir, 'config'), text, { mode: PRIVATE_FILE_MODE }));
    return changes;
  });
}

/** For a change that is worked out from `memory.settings`, which are read afresh before it and after. */
export function changeSettingsOf(memory: Memory, change: () => JsonObject): void {
  changeSettings(memory.dataDir, () => {
    memory.reloadSettings();
    return change();
  });
  memory.reloadSettings();
}
