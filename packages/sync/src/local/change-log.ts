import { LIST, type Store } from '@hive-mind/core';
import { BY_WHEREABOUTS, WHEREABOUTS, type Whereabouts } from './whereabouts.js';

const logging = (id: string) => `BEGIN INSERT INTO sync_changes (id) ${id}; END`;

// None of this is in a migration: a store whose owner never syncs pays for no trigger, and parses no more schema.
const TABLES = {
  sync_changes:
    '(no INTEGER PRIMARY KEY, id TEXT NOT NULL, at INTEGER NOT NULL DEFAULT (unixepoch() * 1000))',
  // Ids that the server has listed; in the global store, all of them. No other tombstone is any of its business.
  sync_listed: '(id TEXT PRIMARY KEY) WITHOUT ROWID',
  // In the global store, the tombstones that have arrived and are not carried out yet.
  sync_removals: '(id TEXT PRIMARY KEY) WITHOUT ROWID',
};
const TRIGGERS = {
  sync_added: `AFTER INSERT ON frames ${logging('VALUES (new.id)')}`,
  sync_changed: `AFTER UPDATE OF revised_at, pinned_at ON frames ${logging('VALUES (new.id)')}`,
  sync_removed: `AFTER INSERT ON tombstones ${logging('VALUES (new.id)')}`,
  sync_forgotten: `AFTER UPDATE ON tombstones ${logging('VALUES (new.id)')}`,
  sync_refiled: `AFTER UPDATE OF key ON projects WHEN new.key <> old.key
    ${logging('SELECT id FROM frames WHERE no >= new.no << 32 AND no < (new.no + 1) << 32')}`,
};

/** Unsent changes that share their whereabouts. */
interface UnsentFrames extends Whereabouts {
  frames: number;
  since: number;
}

/**
 * The ids that have changed in one store since they were last offered to the server, and how far sync has got. Both
 * are in the store itself, so they stay true of it through a crash, a restore from backup or a repair.
 */
export class ChangeLog<Progress extends object> {
  constructor(readonly store: Store) {}

  /** Nothing for a store that is not being logged. */
  get progress(): Progress | undefined {
    const json = this.store.value<string>("SELECT value FROM meta WHERE key = 'sync'");
    return json ? JSON.parse(json) : undefined;
  }

  record(progress: Partial<Progress>): void {
    this.store.run(
      "UPDATE meta SET value = json_patch(value, ?) WHERE key = 'sync'",
      JSON.stringify(progress),
    );
  }

  /** Logs every frame that the server has not listed, and each change from now on. The rest a pull compares. */
  restart(progress: Progress): void {
    const { store } = this;
    store.transaction(() => {
      for (const [name, columns] of Object.entries(TABLES))
        store.exec(`CREATE TABLE IF NOT EXISTS ${name} ${columns}`);
      for (const [name, body] of Object.entries(TRIGGERS))
        store.exec(`CREATE TRIGGER IF NOT EXISTS ${name} ${body}`);
      store.exec(`INSERT INTO sync_changes (id) SELECT id FROM frames
        WHERE id NOT IN sync_listed AND id NOT IN (SELECT id FROM sync_changes) ORDER BY no`);
      store.run("INSERT OR REPLACE INTO meta VALUES ('sync', ?)", JSON.stringify(progress));
    });
  }

  /** `restart` for a server that may have lost what it listed. It is told again of the tombstones that it had. */
  startOver(progress: Progress): void {
    this.store.transaction(() => {
      this.store.exec(`DELETE FROM sync_listed WHERE id NOT IN (SELECT id FROM tombstones);
        INSERT INTO sync_changes (id) SELECT id FROM sync_listed`);
      this.restart(progress);
    });
  }

  /** Leaves the store as if sync had never been on. */
  stop(): void {
    const { store } = this;
    store.transaction(() => {
      for (const name of Object.keys(TRIGGERS)) store.exec(`DROP TRIGGER IF EXISTS ${name}`);
      for (const name of Object.keys(TABLES)) store.exec(`DROP TABLE IF EXISTS ${name}`);
      store.run("DELETE FROM meta WHERE key = 'sync'");
    });
  }

  get length(): number {
    return this.store.value<number>('SELECT count(*) FROM sync_changes') ?? 0;
  }

  /** `last` is for `drop`. */
  oldest(limit: number): { ids: string[]; last: number } {
    const rows = this.store.all<{ no: number; id: string }>(
      'SELECT no, id FROM sync_changes ORDER BY no LIMIT CAST(? AS INTEGER)',
      limit,
    );
    return { ids: [...new Set(rows.map(({ id }) => id))], last: rows.at(-1)?.no ?? 0 };
  }

  drop(last: number): void {
    this.store.run('DELETE FROM sync_changes WHERE no <= ?', last);
  }

  add(ids: string[]): void {
    this.store.run(`INSERT INTO sync_changes (id) SELECT * FROM ${LIST}`, JSON.stringify(ids));
  }

  /** For a transaction that writes what the server said. `work` gives the ids that need not be offered back. */
  unlogged(work: () => string[]): void {
    const before = this.store.value<number>('SELECT max(no) FROM sync_changes') ?? 0;
    const ids = JSON.stringify(work());
    this.store.run(`DELETE FROM sync_changes WHERE no > ? AND id IN ${LIST}`, before, ids);
  }

  noteListed(ids: string[]): void {
    this.store.run(`INSERT OR IGNORE INTO sync_listed SELECT * FROM ${LIST} ORDER BY 1`, JSON.stringify(ids));
  }

  /** For a project's own store, which is to say nothing of other projects. */
  noteListedIfHeld(ids: string[]): void {
    this.store.run(
      `INSERT OR IGNORE INTO sync_listed SELECT id FROM frames WHERE id IN ${LIST}`,
      JSON.stringify(ids),
    );
  }

  listedAmong(ids: string[]): Set<string> {
    const rows = this.store.all<{ id: string }>(
      `SELECT id FROM sync_listed WHERE id IN ${LIST}`,
      JSON.stringify(ids),
    );
    return new Set(rows.map(({ id }) => id));
  }

  unsentFrames(): UnsentFrames[] {
    return this.store.all(
      `SELECT ${WHEREABOUTS}, count(DISTINCT f.no) AS frames, min(c.at) AS since
       FROM sync_changes c JOIN frames f ON f.id = c.id JOIN sessions s ON s.no = f.session
       JOIN projects p ON p.no = s.project ${BY_WHEREABOUTS}`,
    );
  }

  unsentForgettings(): { id: string; since: number }[] {
    return this.store.all(
      `SELECT id, min(c.at) AS since FROM sync_changes c JOIN tombstones t USING (id)
       WHERE t.reason = 'forgotten' GROUP BY id`,
    );
  }
}
