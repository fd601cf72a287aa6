import { copyFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { deleteFile, ifExists, type Role, roleOf } from '@hive-mind/shim-core/internal';
import { Intake } from '../ingest/intake.js';
import { restoreRecord } from '../ingest/restore-record.js';
import type { Memory } from '../memory.js';
import { FROM_FRAMES, type FrameRow, toRecord } from '../store/frames.js';
import { clearLoss } from '../store/loss.js';
import { SCHEMA_VERSION } from '../store/migrations/index.js';
import { APPLICATION_ID, type OpenOptions, openForReading } from '../store/open-store.js';
import type { SqlValue, Store } from '../store/store.js';
import { StoreError } from '../store/store-error.js';
import { requireRemovable } from '../store/store-files.js';
import { backupPath, DAMAGED_MARK } from './backups.js';
import { releaseStore } from './features.js';

/** How far to step past unreadable rows before taking the rest of a table as lost. */
const MAX_UNREADABLE_RUN = 20_000;

const isDamage = (error: unknown): error is StoreError =>
  error instanceof StoreError && error.problem === 'damaged';

/** What is wrong with a store. Empty if it is sound. */
export function checkIntegrity(memory: Memory, path: string): string[] {
  try {
    const rows = memory.writable(path).all<{ integrity_check: string }>('PRAGMA integrity_check(10)');
    return rows.map((row) => row.integrity_check).filter((finding) => finding !== 'ok');
  } catch (error) {
    if (isDamage(error)) return [error.message];
    throw error;
  }
}

/** Visits each row that can still be read. A bad page fails only the seeks that land on it. */
function salvageRows(damaged: Store, table: string, visit: (rowid: number) => void): void {
  let after = 0;
  for (let failures = 0; failures < MAX_UNREADABLE_RUN; ) {
    let rowid: number | undefined;
    try {
      rowid = damaged.value(`SELECT rowid FROM ${table} WHERE rowid > ? ORDER BY rowid LIMIT 1`, after);
      if (rowid === undefined) return;
      visit(rowid);
      failures = 0;
    } catch (error) {
      if (error instanceof StoreError && error.path !== damaged.path) throw error;
      failures++;
    }
    after = Math.max(after + 1, rowid ?? 0);
  }
}

/** A damaged store cannot be migrated, so its rows are read with whatever columns they have. */
const ANY_FORMAT_ROW = `SELECT f.*, s.host, s.id AS session_id, s.host_version, p.key AS project, p.root AS project_root
  ${FROM_FRAMES} WHERE f.no = ?`;

function salvage(damaged: Store, intake: Intake): void {
  const { store } = intake;
  for (const table of ['tombstones', 'occurrences']) {
    salvageRows(damaged, table, (rowid) => {
      const row = Object.values(
        damaged.get<Record<string, SqlValue>>(`SELECT * FROM ${table} WHERE rowid = ?`, rowid) ?? {},
      );
      store.run(`INSERT OR IGNORE INTO ${table} VALUES (${row.map(() => '?')})`, ...row);
    });
  }
  salvageRows(damaged, 'frames', (no) => {
    for (const row of damaged.all<FrameRow & { role?: Role; live?: number }>(ANY_FORMAT_ROW, no)) {
      const record = { ...toRecord(row), role: row.role ?? roleOf(row.kind) };
      restoreRecord(intake, record, row.live ? 'hook' : 'unknown');
    }
  });
}

const MENDED = '.mended';

/** What every store of ours has in the first 100 bytes of its file. SQLite works out the fields that are left as 0. */
function soundHeader(): Buffer {
  const header = Buffer.alloc(100);
  header.write('SQLite format 3\0');
  // Pages of 4,096 bytes, a WAL, and SQLite's fixed fractions.
  header.set([0x10, 0, 2, 2, 0, 64, 32, 32], 16);
  const fields = {
    schemaCookie: [40, 1],
    schemaFormat: [44, 4],
    utf8: [56, 1],
    format: [60, SCHEMA_VERSION],
    ours: [68, APPLICATION_ID],
  };
  for (const [offset, value = 0] of Object.values(fields)) header.writeUInt32BE(value, offset);
  return header;
}

/** One bad byte in the header hides every row, so they are read from a copy that has a sound one. */
function openDamaged(backup: string, options: OpenOptions): Store | undefined {
  const path = backup + MENDED;
  for (const suffix of ['', '-wal']) ifExists(() => copyFileSync(backup + suffix, path + suffix));
  ifExists(() => writeFileSync(path, soundHeader(), { flag: 'r+' }));
  return openForReading(path, { ...options, anyFormat: true });
}

export interface Repaired {
  recovered: number;
  backup: string;
  /** Exported pages, which the new store knows nothing of. */
  vaults: string[];
}

/** Moves a damaged store to `backups/`, and starts a new one with whatever can still be read from it. */
export function repair(memory: Memory, path: string): Repaired {
  memory.close();
  requireRemovable(path);
  const vaults = releaseStore(memory, path);
  const backup = backupPath(memory.dataDir, DAMAGED_MARK, basename(path));
  // Copied, not renamed: a project's own store may be on another disk.
  for (const suffix of ['', '-wal']) ifExists(() => copyFileSync(path + suffix, backup + suffix));
  for (const suffix of ['-wal', '-shm', '']) deleteFile(path + suffix);

  const intake = new Intake(memory, path);
  let damaged: Store | undefined;
  try {
    const source = openDamaged(backup, memory.options);
    damaged = source;
    if (source) intake.store.transaction(() => salvage(source, intake));
  } catch (error) {
    if (!isDamage(error)) throw error;
  } finally {
    damaged?.close();
    for (const suffix of ['', '-wal', '-shm']) deleteFile(`${backup}${MENDED}${suffix}`);
    clearLoss(intake.store);
  }
  return { backup, vaults, recovered: intake.store.value<number>('SELECT count(*) FROM frames') ?? 0 };
}
