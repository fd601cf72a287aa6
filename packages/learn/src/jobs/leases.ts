// A job is lent to one worker at a time, and a session's mark moves only in the transaction that stores the answer.
import { existsSync } from 'node:fs';
import { type Memory, type Store, tryLock, UserError } from '@hive-mind/core';
import type { MemoryRecord } from '@hive-mind/shim-core/internal';
import { learnPath } from '../files.js';
import { type Job, jobId, jobsOf } from './job.js';
import {
  isFinished,
  type NumberedRecord,
  type PendingSession,
  pendingSessions,
  type Scope,
  shownFrames,
} from './sessions.js';

export const LEASE_MS = 15 * 60_000;
/** A run's lease lasts as long as its lock, so the job of one that was killed is free at once. */
const WHILE_RUNNING = -1;

function isRunning({ dataDir }: Memory): boolean {
  const path = learnPath(dataDir, 'runLock');
  if (!existsSync(path)) return false;
  const release = tryLock(path);
  release?.();
  return !release;
}

export interface Worker {
  /** It holds the run's lock. */
  isRun?: boolean;
  skips?(session: PendingSession): boolean;
}

/** The sessions whose next job could be handed out now, oldest first. */
export function freeSessions(memory: Memory, scope: Scope, { isRun, skips }: Worker = {}): PendingSession[] {
  const isLent = ({ leasedUntil }: PendingSession) =>
    leasedUntil === WHILE_RUNNING ? !isRun && isRunning(memory) : leasedUntil > Date.now();
  return pendingSessions(memory, scope).filter(
    (session) => (scope.now || isFinished(session)) && !isLent(session) && !skips?.(session),
  );
}

/** It fails if another worker has taken the session, or finished a job of it, since it was read. */
function lease({ id, session, frames }: Job, reader: string | undefined, until: number): boolean {
  return Boolean(
    session.store.value(
      `INSERT INTO learning (session, done_at, done_frame, job, frames, reader, leased_until) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
       ON CONFLICT DO UPDATE SET job = ?4, frames = ?5, reader = ?6, leased_until = ?7
       WHERE done_at = ?2 AND done_frame = ?3 AND leased_until = ?8 RETURNING 1`,
      session.no,
      ...session.done,
      id,
      JSON.stringify(frames.map(({ no }) => no)),
      reader ?? null,
      until,
      session.leasedUntil,
    ),
  );
}

export function nextJob(memory: Memory, scope: Scope, worker: Worker = {}): Job | undefined {
  for (const session of freeSessions(memory, scope, worker)) {
    const [job] = jobsOf(memory, scope, session);
    if (job && lease(job, scope.host, worker.isRun ? WHILE_RUNNING : Date.now() + LEASE_MS)) return job;
  }
  return undefined;
}

export function giveBack({ id, session }: Job, { hasFailed = false } = {}): void {
  session.store.run(
    'UPDATE learning SET leased_until = 0, failures = failures + ? WHERE job = ?',
    Number(hasFailed),
    id,
  );
}

/** A job that is out. */
export interface LentJob {
  id: string;
  store: Store;
  /** The number of its project's row. */
  project: number;
  /** The host that it was lent to. */
  reader?: string;
  frames: NumberedRecord[];
}

export const storeLending = (memory: Memory, id: string): Store | undefined =>
  memory.existing().find((store) => store.value('SELECT 1 FROM learning WHERE job = ?', id));

export const notOut = (id: string): UserError =>
  new UserError(`No job ${id} is waiting for an answer. It may have been answered already.`);

/** An answer is taken after the lease has run out too, as long as no other has been. */
export function lentJob(memory: Memory, store: Store, id: string): LentJob {
  const row = store.get<{ frames: string; reader: string | null; beganIn: string; project: number }>(
    'SELECT l.frames, l.reader, s.cwd AS beganIn, s.project FROM learning l JOIN sessions s ON s.no = l.session WHERE l.job = ?',
    id,
  );
  if (!row) throw notOut(id);
  const reader = row.reader ?? undefined;
  const frames = shownFrames(memory, reader, { store, beganIn: row.beganIn }, JSON.parse(row.frames));
  if (jobId(frames) !== id)
    throw new UserError(
      'Nothing was stored: since the job was given out, some of its session was changed, forgotten or closed.',
    );
  return { id, store, project: row.project, reader, frames };
}

export function finish({ id, store, frames }: LentJob): void {
  const last = frames.at(-1) as NumberedRecord;
  store.run(
    'UPDATE learning SET done_at = ?, done_frame = ?, job = NULL, frames = NULL, leased_until = 0, failures = 0 WHERE job = ?',
    Date.parse(last.created_at),
    last.no,
    id,
  );
}

/** Makes sessions learnable from their start again. */
export function rewind(store: Store, sessions: Pick<MemoryRecord, 'host' | 'session_id'>[]): void {
  store.transaction(() => {
    for (const { host, session_id } of sessions)
      store.run(
        'INSERT OR REPLACE INTO learning (session, done_at, done_frame) SELECT no, 0, 0 FROM sessions WHERE id = ? AND host = ?',
        session_id,
        host,
      );
  });
}
