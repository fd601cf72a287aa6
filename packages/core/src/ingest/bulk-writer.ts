import { sleepSync } from '@hive-mind/shim-core/internal';
import type { Memory } from '../memory.js';
import { mergeSteps, prepareForBulk } from '../search/term-index.js';
import { mendFutureDates } from '../store/clock.js';
import type { Store } from '../store/store.js';
import { StoreError } from '../store/store-error.js';
import { drain } from './drain.js';
import { Intake } from './intake.js';
import { waitingFiles } from './spool-files.js';

// The index of ids is touched at random, so it should stay in memory. A commit need not be on disk at once, because
// what it came from is still there.
const BULK_SETTINGS =
  'PRAGMA cache_size = -10000; PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 16000';
const DURABLE = 'PRAGMA synchronous = FULL';
/** A little longer than SQLite sleeps between its first tries for a lock. */
const GIVE_WAY_MS = 30;
/** A store that grew by less than this share is not worth rewriting its whole index for. */
const WHOLE_MERGE_FROM_SHARE = 0.1;

const countFrames = (store: Store) => store.value<number>('SELECT count(*) FROM frames') ?? 0;

/** A long run of writes, as short transactions between which hooks get their turn. */
export class BulkWriter {
  /** How many frames each store held before. */
  private readonly before = new Map<Store, number>();
  private spooled = new Set<string>();

  constructor(private readonly memory: Memory) {}

  write(path: string, work: (intake: Intake) => void): void {
    const intake = new Intake(this.memory, path);
    const { store } = intake;
    if (!this.before.has(store)) {
      this.before.set(store, countFrames(store));
      prepareForBulk(store);
    }
    this.step(store, () => intake.inBulk(() => work(intake)));
  }

  /** Leaves each index in few segments, since every search visits them all. */
  finish(): void {
    for (const [store, before] of this.before) {
      const added = countFrames(store) - before;
      if (added <= 0) continue;
      store.transaction(() => mendFutureDates(store));
      const steps = mergeSteps(store, { wholly: added >= before * WHOLE_MERGE_FROM_SHARE });
      while (!this.step(store, () => steps.next()).done);
    }
  }

  private step<Result>(store: Store, transact: () => Result): Result {
    this.giveWay();
    store.exec(BULK_SETTINGS);
    try {
      return transact();
    } finally {
      store.exec(DURABLE);
    }
  }

  /** SQLite has no queue for its lock, so a hook would never get it. A new spool file shows that one may be waiting. */
  private giveWay(): void {
    const waiting = waitingFiles(this.memory.dataDir);
    const isNews = waiting.some((name) => !this.spooled.has(name));
    this.spooled = new Set(waiting);
    if (!isNews) return;
    sleepSync(GIVE_WAY_MS);
    try {
      // With the spool empty, the hooks that start a session need no lock.
      drain(this.memory);
    } catch (error) {
      if (!(error instanceof StoreError)) throw error;
    }
  }
}
