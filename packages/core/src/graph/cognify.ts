import type { MemoryRecord } from '@hive-mind/shim-core/internal';
import type { Shelf } from '../memory.js';
import { recordsNumbered } from '../store/frames.js';
import { LIST, type Store } from '../store/store.js';
import { StoreError } from '../store/store-error.js';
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
export function pendingFrames({ store, projects }: Shelf, since = Number.MIN_SAFE_INTEGER): number[] {
  return store.numbers(
    `SELECT f.no FROM sessions s JOIN frames f ON f.session = s.no
     WHERE s.project IN ${LIST} AND f.created_at >= ? AND NOT EXISTS (SELECT 1 FROM graphed WHERE frame = f.no)
     ORDER BY f.created_at DESC`,
    JSON.stringify(projects),
    since,
  );
}

export const countPending = (shelves: Shelf[]): number =>
  shelves.reduce((sum, shelf) => sum + pendingFrames(shelf).length, 0);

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
    const present = store.numbers(`SELECT no FROM frames WHERE no IN ${LIST}`, JSON.stringify(numbers));
    const records = recordsNumbered(store, present);
    for (const [index, no] of present.entries()) {
      const findings = packFindings(extract(records[index] as MemoryRecord));
      store.run('INSERT OR REPLACE INTO graphed VALUES (?, ?)', no, findings);
    }
  });
}

/** Extracts from the frames that have not been read yet, newest first. */
export function cognify(shelves: Shelf[], options: CognifyOptions = {}): Cognified {
  const { deadline = Number.POSITIVE_INFINITY, limit = Number.POSITIVE_INFINITY, since, rescan } = options;
  let [framesScanned, framesPending] = [0, 0];
  for (const shelf of shelves) {
    const { store, projects } = shelf;
    dropOutdated(store);
    if (rescan)
      store.run(`DELETE FROM graphed WHERE frame IN (SELECT frame ${GRAPHED_IN})`, JSON.stringify(projects));
    const pending = pendingFrames(shelf, since);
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
export function cognifyLazily(shelves: Shelf[]): void {
  try {
    cognify(shelves, { deadline: Date.now() + LAZY_BUDGET_MS });
  } catch (error) {
    if (!(error instanceof StoreError && ['busy', 'unwritable', 'full'].includes(error.problem))) throw error;
  }
}
