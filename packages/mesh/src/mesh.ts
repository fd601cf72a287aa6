import type { SqlValue, Store } from '@hive-mind/core';
import { PrivateWords, type Project, type Settings } from '@hive-mind/shim-core/internal';
import { postBulletin } from './files.js';
import { HOUR_MS, iso } from './time.js';

/** How many of a project's events are kept. */
export const MAX_EVENTS = 1000;

export type EventType =
  | `peer.${'joined' | 'returned' | 'tagged' | 'woken' | 'exited'}`
  | `task.${'created' | 'updated' | 'taken_over' | 'pending' | 'claimed' | 'running' | 'review' | 'blocked' | 'done' | 'abandoned'}`
  | `message.${'sent' | 'delivered' | 'read'}`
  | `lock.${'acquired' | 'renewed' | 'released' | 'broken'}`
  | `handoff.${'created' | 'taken'}`;

/** A row as callers see it: a NULL is left out, and a time, whose column's name ends in `at`, is in ISO form. */
function recordOf(row: Record<string, unknown>): unknown {
  for (const [column, value] of Object.entries(row)) {
    if (value === null) row[column] = undefined;
    else if (column === 'at' || column.endsWith('_at')) row[column] = iso(value as number);
  }
  return row;
}

/** A condition on a row that has a `folder`. */
export const SHOWN = 'is_shown(folder)';

/** One project's part of the open database. */
export class Mesh {
  /** What the caller's session was told in private. It is masked in whatever the caller writes. */
  hidden = new PrivateWords();

  constructor(
    readonly dataDir: string,
    readonly settings: Settings,
    readonly store: Store,
    readonly project: Project,
    /** The project's row. */
    readonly no: number,
    /** Where the caller is. What it writes is hidden if that folder is excluded later. */
    readonly folder: string,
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

  /** The query's first parameter is the project. */
  select<Found>(sql: string, ...params: SqlValue[]): Found[] {
    return this.store.all<Record<string, unknown>>(sql, this.no, ...params).map(recordOf) as Found[];
  }

  /** Adds a row to one of the project's tables, and gives its id. */
  insert(table: string, row: Record<string, SqlValue | undefined>): number {
    const columns = Object.keys(row);
    return this.store.value(
      `INSERT INTO ${table} (project, ${columns}) VALUES (?, ${columns.map(() => '?')}) RETURNING rowid`,
      this.no,
      ...Object.values(row).map((value) => value ?? null),
    ) as number;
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
