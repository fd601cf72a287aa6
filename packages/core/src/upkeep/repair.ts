import { copyFileSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import { frameOfRecord, ifExists, type Role, roleOf, sealFrame } from '@hive-mind/shim-core/internal';
import { Intake } from '../ingest/intake.js';
import type { Memory } from '../memory.js';
import { provenanceOf } from '../store/format-1.js';
import { FROM_FRAMES, type FrameRow, toRecord } from '../store/frames.js';
import { openForReading } from '../store/open-store.js';
import type { SqlValue, Store } from '../store/store.js';
import { StoreError } from '../store/store-error.js';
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

function salvage(damaged: Store, intake: Intake): number {
  const { store } = intake;
  for (const table of ['tombstones', 'occurrences']) {
    salvageRows(damaged, table, (rowid) => {
      const row = Object.values(
        damaged.get<Record<string, SqlValue>>(`SELECT * FROM ${table} WHERE rowid = ?`, rowid) ?? {},
      );
      store.run(`INSERT OR IGNORE INTO ${table} VALUES (${row.map(() => '?')})`, ...row);
    });
  }
  let recovered = 0;
  salvageRows(damaged, 'frames', (no) => {
    for (const row of damaged.all<FrameRow & { role?: Role; live?: number }>(ANY_FORMAT_ROW, no)) {
      const record = { ...toRecord(row), role: row.role ?? roleOf(row.kind) };
      // Sealed without its folder, which for a personal document would be taken for its project.
      const found = frameOfRecord({ ...record, cwd: undefined });
      const frame = sealFrame(found, provenanceOf(found, row.live ? 'hook' : 'unknown'));
      frame.metadata.cwd = record.cwd ?? '';
      if (intake.restored(frame, record.pinned).outcome === 'added') recovered++;
    }
  });
  return recovered;
}

export interface Repaired {
  recovered: number;
  backup: string;
  /** Exported pages, which the new store knows nothing of. */
  vaults: string[];
}

/** Moves a damaged store to `backups/`, and starts a new one with whatever can still be read from it. */
export function repair(memory: Memory, path: string): Repaired {
  const vaults = releaseStore(memory, path);
  const backup = backupPath(memory.dataDir, DAMAGED_MARK, basename(path));
  // Copied, not renamed: a project's own store may be on another disk.
  for (const suffix of ['', '-wal']) ifExists(() => copyFileSync(path + suffix, backup + suffix));
  for (const suffix of ['-wal', '-shm', '']) rmSync(path + suffix, { force: true });

  const intake = new Intake(memory, path);
  let damaged: Store | undefined;
  try {
    const source = openForReading(backup, { ...memory.options, anyFormat: true });
    damaged = source;
    return {
      backup,
      vaults,
      recovered: source ? intake.store.transaction(() => salvage(source, intake)) : 0,
    };
  } catch (error) {
    if (isDamage(error)) return { backup, vaults, recovered: 0 };
    throw error;
  } finally {
    damaged?.close();
  }
}
