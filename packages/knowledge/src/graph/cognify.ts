import { LIST, type Store, StoreError, storedRecords, type View } from '@hive-mind/core';
import { EXTRACTOR_VERSION, extract } from './extract.js';
import { packFindings } from './findings.js';

/** Few enough that a hook never waits long for the lock. */
const FRAMES_PER_TRANSACTION = 200;
/** What a reader spends on catching up before it answers. */
const LAZY_BUDGET_MS = 500;

export interface CognifyOptions {
  deadline?: number;
  /** At most so many frames. */
  limit?: number;
  /** Only frames from this time on. */
  since?: number;
  /** Reads again what has been read. */
  rescan?: boolean;
}

export interface Cognified {
  framesScanned: number;
  /** Left for a later run. */
  framesPending: number;
}

export const GRAPHED_IN = `FROM json_each(?) project JOIN graphed g
  ON g.frame BETWEEN project.value << 32 AND ((project.value + 1) << 32) - 1`;

/** Newest first. It reads indexes alone. */
export function pendingFrames({ store, projects }: View, since = Number.MIN_SAFE_INTEGER): number[] {
  return store.numbers(
    `SELECT f.no FROM sessions s JOIN frames f ON f.session = s.no
     WHERE s.project IN ${LIST} AND f.created_at >= ? AND NOT EXISTS (SELECT 1 FROM graphed WHERE frame = f.no)
     ORDER BY f.created_at DESC`,
    JSON.stringify(projects),
    since,
  );
}

export const countPending = (views: View[]): number =>
  views.reduce((sum, view) => sum + pendingFrames(view).length, 0);

function dropOutdated(store: Store): void {
  if (store.value("SELECT value FROM meta WHERE key = 'extractor'") === EXTRACTOR_VERSION) return;
  store.transaction(() => {
    store.run('DELETE FROM graphed');
    store.run("INSERT OR REPLACE INTO meta VALUES ('extractor', ?)", EXTRACTOR_VERSION);
  });
}

/** It reads under the lock, since a frame may change meanwhile, or give its number to another. */
function graphFrames(store: Store, numbers: number[]): void {
  store.transaction(() => {
    for (const no of numbers) {
      const [record] = storedRecords(store, 'WHERE f.no = ?', no);
      if (!record) continue;
      const findings = packFindings(extract(record));
      store.run('INSERT OR REPLACE INTO graphed VALUES (?, ?)', no, findings);
    }
  });
}

/** Extracts from the frames that have not been read yet, newest first. */
export function cognify(views: View[], options: CognifyOptions = {}): Cognified {
  const { deadline = Number.POSITIVE_INFINITY, limit = Number.POSITIVE_INFINITY, since, rescan } = options;
  let [framesScanned, framesPending] = [0, 0];
  for (const view of views) {
    const { store, projects } = view;
    dropOutdated(store);
    if (rescan)
      store.run(`DELETE FROM graphed WHERE frame IN (SELECT frame ${GRAPHED_IN})`, JSON.stringify(projects));
    const pending = pendingFrames(view, since);
    while (pending.length > 0 && framesScanned < limit && Date.now() < deadline) {
      const batch = pending.splice(0, Math.min(FRAMES_PER_TRANSACTION, limit - framesScanned));
      graphFrames(store, batch);
      framesScanned += batch.length;
    }
    framesPending += pending.length;
  }
  return { framesScanned, framesPending };
}

/** For a reader, which would rather see a graph that is behind than wait or fail. */
export function cognifyLazily(views: View[]): void {
  try {
    cognify(views, { deadline: Date.now() + LAZY_BUDGET_MS });
  } catch (error) {
    if (!(error instanceof StoreError && ['busy', 'unwritable', 'full'].includes(error.problem))) throw error;
  }
}
