import type { Store } from '@hive-mind/core';
import type { Project } from '@hive-mind/shim-core/internal';
import { postBulletin } from './files.js';
import { HOUR_MS } from './time.js';

/** How many of a project's events are kept. */
export const MAX_EVENTS = 1000;

export type EventType =
  | `peer.${'joined' | 'returned' | 'tagged' | 'exited'}`
  | `task.${'created' | 'updated' | 'taken_over' | 'pending' | 'claimed' | 'running' | 'review' | 'blocked' | 'done' | 'abandoned'}`
  | `message.${'sent' | 'read'}`
  | `lock.${'acquired' | 'renewed' | 'released' | 'broken'}`
  | `handoff.${'created' | 'taken'}`;

/** One project's part of the open database. */
export class Mesh {
  constructor(
    readonly dataDir: string,
    readonly store: Store,
    readonly project: Project,
    /** The project's row. */
    readonly no: number,
  ) {}

  /** A `BEGIN IMMEDIATE` transaction. The bulletin is posted under its lock, so bulletins come in order. */
  change<Result>(work: () => Result): Result {
    if (this.store.db.isTransaction) return work();
    return this.store.transaction(() => {
      const result = work();
      this.post();
      return result;
    });
  }

  /** Adds to the audit trail. `subject` is an id or a name, never a peer's prose. */
  record(peer: string, type: EventType, subject?: string | number): void {
    const id = this.store.value<number>(
      'INSERT INTO events SELECT ?1, coalesce(max(id), 0) + 1, ?2, ?3, ?4, ?5 FROM events WHERE project = ?1 RETURNING id',
      this.no,
      Date.now(),
      peer,
      type,
      subject === undefined ? null : String(subject),
    );
    this.store.run('DELETE FROM events WHERE project = ? AND id <= ?', this.no, Number(id) - MAX_EVENTS);
    this.announce();
  }

  /** Makes every session look again. A version is a time, so none comes twice even if the database is deleted. */
  announce(): void {
    this.store.run('UPDATE projects SET version = max(version + 1, ?) WHERE no = ?', Date.now(), this.no);
  }

  get version(): number {
    return this.store.value('SELECT version FROM projects WHERE no = ?', this.no) ?? 0;
  }

  private post(): void {
    const lockedUntil =
      this.store.value<number>('SELECT max(expires_at) FROM locks WHERE project = ?', this.no) ?? 0;
    const isWaiting = this.store.value(
      `SELECT 1 FROM tasks WHERE project = ?1 AND status NOT IN ('done', 'abandoned')
       UNION ALL SELECT 1 FROM handoffs WHERE project = ?1 AND taken_by IS NULL
       UNION ALL SELECT 1 FROM messages WHERE project = ?1 AND sent_at > ?2
       UNION ALL SELECT 1 FROM peers
         WHERE project = ?1 AND seen_at > ?2 AND state != 'exited' AND (process IS NOT NULL OR host IS NULL)`,
      this.no,
      Date.now() - HOUR_MS,
    );
    const hasNews = Boolean(isWaiting) || lockedUntil > Date.now();
    postBulletin(this.dataDir, this.project.key, { version: this.version, hasNews, lockedUntil });
  }
}
