// The process that a hook starts. See `wakeSync` for the hook's half.
import { existsSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { type DataFolder, tryLock } from '@hive-mind/core';
import { loadSettings } from '@hive-mind/shim-core/internal';
import { isSyncOn, readState } from './state.js';
import { CalledOff, sync } from './sync.js';
import { syncPath } from './wake.js';

export interface Pace {
  /** From the start of one run to the start of the next. */
  intervalMs: number;
  deadlineMs: number;
}

const PACE: Pace = { intervalMs: 10_000, deadlineMs: 180_000 };

/** Syncs for as long as turns keep ending. One that ends too soon after a run is not dropped: the next run waits. */
export async function syncInBackground(folder: DataFolder, { intervalMs, deadlineMs } = PACE): Promise<void> {
  const { dataDir } = folder;
  const due = syncPath(dataDir, 'due');
  const isWanted = () => isSyncOn(dataDir) && loadSettings(dataDir).sync_after_session;
  const onProgress = () => {
    if (!isWanted()) throw new CalledOff();
  };
  while (existsSync(due)) {
    const release = tryLock(syncPath(dataDir, 'backgroundLock'));
    if (!release) return;
    try {
      const since = Date.now() - (Date.parse(readState(dataDir, 'lastRun')?.background_at ?? '') || 0);
      await sleep(Math.max(0, intervalMs - Math.max(0, since)));
      rmSync(due, { force: true });
      if (!isWanted()) return;
      // The failure is noted for `status`, and the next turn tries again.
      await sync(folder, { signal: AbortSignal.timeout(deadlineMs), inBackground: true, onProgress }).catch(
        () => {},
      );
    } finally {
      release();
    }
  }
}
