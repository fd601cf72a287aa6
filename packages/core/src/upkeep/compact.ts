import { rmSync, statSync } from 'node:fs';
import { DAY_MS, dataPath, listDir } from '@hive-mind/shim-core/internal';
import type { Memory } from '../memory.js';
import { trustedNow } from '../store/clock.js';
import { RARE_KIND } from '../store/frames.js';
import type { SqlValue, Store } from '../store/store.js';
import { removeFrames, removeMany } from './remove.js';

export const TEMPORARY_DAYS = 30;
/** Erasing a frame rewrites a page of the index for each of its words. */
const FRAMES_PER_TRANSACTION = 10;
const PROMPTS_PER_LOOK = 500;
const NO_LIMIT = -1;

export interface CompactOptions {
  deadline?: number;
  /** Only this session's prompts. */
  session?: string;
  /** Only the prompts of the project with this key. */
  project?: string;
  /** How old they must be. */
  days?: number;
  /** Goes on from where the last such run stopped. Nearly every old prompt stays, and a hook cannot reread them all. */
  resume?: boolean;
}

/** Removes old prompts that this machine's hooks captured, that were never answered and said nothing of note. Gives their count. */
export function compact(memory: Memory, options: CompactOptions = {}): number {
  return memory.existing().reduce((sum, store) => sum + compactStore(memory, store, options), 0);
}

const TEMPORARY =
  "frames f INDEXED BY frames_temporary WHERE f.origin = 'hook' AND f.importance = 'temporary'";

function compactStore(memory: Memory, store: Store, options: CompactOptions): number {
  const {
    deadline = Number.POSITIVE_INFINITY,
    session = '',
    project = '',
    days = TEMPORARY_DAYS,
    resume,
  } = options;
  const mark = resume ? store.value<number>("SELECT value FROM meta WHERE key = 'compacted'") : undefined;
  const start = mark ?? Number.MIN_SAFE_INTEGER;
  const cutoff = trustedNow(store).at - days * DAY_MS;
  let after = start;
  let removed = 0;
  while (Date.now() < deadline) {
    const until = store.value<number>(
      `SELECT max(created_at) FROM (
         SELECT created_at FROM ${TEMPORARY} AND created_at > ? AND created_at < ?
         ORDER BY created_at LIMIT ${PROMPTS_PER_LOOK})`,
      after,
      cutoff,
    );
    if (until === undefined) break;
    const ids = idsOf(
      store,
      FRAMES_PER_TRANSACTION,
      `${TEMPORARY} AND f.created_at > ? AND f.created_at <= ? AND f.kind = 'prompt' AND NOT f.pinned
        AND f.labels ->> 'machine' IS NULL
         AND ? IN ('', (SELECT id FROM sessions WHERE no = f.session))
         AND ? IN ('', (SELECT key FROM projects WHERE no = f.no >> 32))
         AND NOT EXISTS (SELECT 1 FROM frames r WHERE r.turn = f.turn AND r.turn <> r.id AND r.kind <> 'prompt')
        AND NOT EXISTS (SELECT 1 FROM frames c WHERE c.parent = f.id AND c.kind = 'correction')
        AND NOT EXISTS (SELECT 1 FROM replacements WHERE frame = f.no)
        AND f.id NOT IN (SELECT parent FROM frames f WHERE ${RARE_KIND} IN ('verdict', 'trigger') AND parent IS NOT NULL)`,
      after,
      until,
      session,
      project,
    );
    if (ids.length > 0) removed += removeFrames(memory, store, ids, 'compacted');
    if (ids.length < FRAMES_PER_TRANSACTION) after = until;
  }
  if (resume && after > start) store.run("INSERT OR REPLACE INTO meta VALUES ('compacted', ?)", after);
  return removed;
}

/** Applies the user's retention period, if there is one. Gives the number of frames removed. */
export function expire(memory: Memory, deadline = Number.POSITIVE_INFINITY): number {
  const days = memory.settings.retention_days;
  if (days === 0) return 0;
  const limit = Number.isFinite(deadline) ? FRAMES_PER_TRANSACTION : NO_LIMIT;
  let removed = 0;
  for (const store of memory.existing()) {
    const cutoff = trustedNow(store).at - days * DAY_MS;
    while (Date.now() < deadline) {
      const ids = idsOf(store, limit, 'frames f WHERE f.pinned = 0 AND f.created_at < ?', cutoff);
      if (ids.length === 0) break;
      removed += removeMany(memory, store, ids, 'expired');
    }
  }
  return removed;
}

/** `clauses` is the statement after FROM. */
function idsOf(store: Store, limit: number, clauses: string, ...params: SqlValue[]): string[] {
  return store
    .all<{ id: string }>(`SELECT f.id FROM ${clauses} LIMIT ${limit}`, ...params)
    .map(({ id }) => id);
}

/** By now the host has deleted the session that such a file describes. */
export function pruneSessionFiles(dataDir: string): void {
  for (const name of listDir(dataPath(dataDir, 'sessions'))) {
    const path = dataPath(dataDir, 'sessions', name);
    const stats = statSync(path, { throwIfNoEntry: false });
    // A folder holds what a host's shim keeps across sessions.
    if (stats?.isFile() && stats.mtimeMs < Date.now() - TEMPORARY_DAYS * DAY_MS)
      rmSync(path, { force: true });
  }
}

/** Erases the awareness whose time is up. No reader has been given it since. */
export function removeLapsed(memory: Memory): void {
  const clauses = `frames f WHERE ${RARE_KIND} = 'awareness' AND f.labels ->> 'expires_at' <= ?`;
  for (const store of memory.existing()) {
    const ids = idsOf(store, 2 * FRAMES_PER_TRANSACTION, clauses, new Date().toISOString());
    if (ids.length > 0) removeFrames(memory, store, ids, 'cleared');
  }
}
