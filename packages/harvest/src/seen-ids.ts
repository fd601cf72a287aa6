import { openDatabase } from '@hive-mind/core';
import { shortHash } from '@hive-mind/shim-core/internal';

export interface SeenIds {
  has(id: string): boolean;
  add(id: string): void;
}

/** The ids of a whole run, which has one for each turn. Their hashes are in a temporary database, which spills to disk. */
export class CompactSeenIds implements SeenIds {
  private readonly db = openDatabase('', { readOnly: false, timeout: 0 });
  private readonly select;
  private readonly insert;

  constructor() {
    this.db.exec('CREATE TABLE seen (hash TEXT PRIMARY KEY) WITHOUT ROWID; BEGIN');
    this.select = this.db.prepare('SELECT 1 FROM seen WHERE hash = ?');
    this.insert = this.db.prepare('INSERT OR IGNORE INTO seen VALUES (?)');
  }

  has(id: string): boolean {
    return this.select.get(shortHash(id)) !== undefined;
  }

  add(id: string): void {
    this.insert.run(shortHash(id));
  }

  close(): void {
    this.db.close();
  }
}
