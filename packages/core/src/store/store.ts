import type { StatementSyncInstance } from '@photostructure/sqlite';
import type { Database } from './sqlite.js';
import { asStoreError, StoreError } from './store-error.js';

export type SqlValue = string | number | null | Uint8Array;

/** One open `.mind` file. */
export class Store {
  private readonly statements = new Map<string, StatementSyncInstance>();
  private hasWritten = false;

  constructor(
    readonly path: string,
    readonly db: Database,
    readonly isReadOnly = false,
  ) {}

  all<Row>(sql: string, ...params: SqlValue[]): Row[] {
    return this.explained(() => this.prepare(sql).all(...params));
  }

  get<Row>(sql: string, ...params: SqlValue[]): Row | undefined {
    return this.explained(() => this.prepare(sql).get(...params));
  }

  /** The first column of the first row. */
  value<Value>(sql: string, ...params: SqlValue[]): Value | undefined {
    const row = this.get<object>(sql, ...params);
    return (row && Object.values(row)[0]) ?? undefined;
  }

  /** The column `no` of every row. As one JSON value, they cross from SQLite many times faster than as rows. */
  numbers(sql: string, ...params: SqlValue[]): number[] {
    return JSON.parse(this.value(`SELECT json_group_array(no) FROM (${sql})`, ...params) ?? '[]');
  }

  *iterate<Row>(sql: string, ...params: SqlValue[]): Generator<Row> {
    try {
      yield* this.prepare(sql).iterate(...params);
    } catch (error) {
      throw asStoreError(error, this.path);
    }
  }

  /** Gives the number of rows changed. */
  run(sql: string, ...params: SqlValue[]): number {
    this.hasWritten = true;
    return this.explained(() => Number(this.prepare(sql).run(...params).changes));
  }

  exec(sql: string): void {
    this.explained(() => this.db.exec(sql));
  }

  /** On macOS a plain `fsync` leaves a commit in the drive's cache, where a power cut loses it. Elsewhere this does nothing. */
  flushFully(): void {
    this.exec('PRAGMA fullfsync = ON');
  }

  /** Takes the write lock first, so `work` never fails half way for want of it. Transactions nest. */
  transaction<Result>(work: () => Result): Result {
    this.hasWritten = true;
    const nested = this.db.isTransaction;
    this.exec(nested ? 'SAVEPOINT nested' : 'BEGIN IMMEDIATE');
    try {
      const result = work();
      this.exec(nested ? 'RELEASE nested' : 'COMMIT');
      return result;
    } catch (error) {
      // After some failures SQLite has rolled back already.
      if (this.db.isTransaction) this.exec(nested ? 'ROLLBACK TO nested; RELEASE nested' : 'ROLLBACK');
      throw error;
    }
  }

  /**
   * For after text has been erased. SQLite overwrites a deleted row, but not the copies that it left behind when it
   * moved that row between pages, so the file is written afresh. Gives the files that may still hold the text.
   */
  rewrite(): string[] {
    try {
      this.exec('VACUUM');
    } catch (error) {
      if (!(error instanceof StoreError)) throw error;
      return [...new Set([this.path, ...this.emptyWal()])];
    }
    return this.emptyWal();
  }

  /** Gives the files that still hold erased text: while another process reads, the old pages stay where it can find them. */
  emptyWal(): string[] {
    return this.value('PRAGMA wal_checkpoint(TRUNCATE)') === 0 ? [] : [this.path, `${this.path}-wal`];
  }

  /** SQLite empties the WAL only when the last connection closes. Left to grow, it slows every later reader. */
  close(): void {
    try {
      if (this.db.isTransaction) this.exec('ROLLBACK');
      if (this.hasWritten) this.exec('PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)');
    } catch {
      // What was committed is safe in the WAL.
    }
    this.statements.clear();
    this.db.close();
  }

  private prepare(sql: string): StatementSyncInstance {
    let statement = this.statements.get(sql);
    if (!statement) {
      statement = this.db.prepare(sql);
      this.statements.set(sql, statement);
    }
    return statement;
  }

  private explained<Result>(action: () => Result): Result {
    try {
      return action();
    } catch (error) {
      throw asStoreError(error, this.path);
    }
  }
}

/** For `column IN ${LIST}`, with the list bound as one JSON parameter. */
export const LIST = '(SELECT value FROM json_each(?))';
