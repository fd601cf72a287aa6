// Another program's SQLite file, which it may have open.
import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { openDatabase, UserError } from '@hive-mind/core';
import { describeError, type JsonObject, realPath } from '@hive-mind/shim-core/internal';
import type { Input } from './input.js';
import type { Item } from './reader.js';

const BUSY_MS = 2000;
const LOCKLESS_VFS = process.platform === 'win32' ? 'win32-none' : 'unix-none';

/** Every row of a table, or none if this version has no such table. Columns come and go too, so all are given. */
export type Rows = (table: string, order?: string) => Iterable<JsonObject>;

/** Even a read-only connection creates and writes the files beside a database in WAL mode. These do neither. */
function openUntouched(link: string) {
  const path = realPath(link);
  const open = (query: string) =>
    openDatabase(`${pathToFileURL(path).href}?${query}`, { readOnly: true, timeout: BUSY_MS });
  if (!existsSync(`${path}-wal`)) return open('immutable=1');
  if (existsSync(`${path}-shm`)) return open('readonly_shm=1');
  // A copy, with recent rows in its log. In this mode the log's index is built in memory.
  const db = open(`vfs=${LOCKLESS_VFS}`);
  db.exec('PRAGMA locking_mode = EXCLUSIVE');
  return db;
}

const HAS_TABLE = "SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = ?";

export function hasTable({ head, path }: Input, table: string): boolean {
  if (!head.startsWith('SQLite format 3\0')) return false;
  // For one that is damaged or in an archive, so that reading can say which.
  const isNamedInHead = new RegExp(`CREATE TABLE "?${table}\\b`).test(head);
  if (!path) return isNamedInHead;
  try {
    const db = openUntouched(path);
    try {
      return db.prepare(HAS_TABLE).get(table) !== undefined;
    } finally {
      db.close();
    }
  } catch {
    return isNamedInHead;
  }
}

export function* readDatabase(input: Input, read: (rows: Rows) => Iterable<Item>): Generator<Item> {
  if (!input.path)
    throw new UserError(`${input.name} is a database. Unpack or download it, and import the file.`);
  const db = openUntouched(input.path);
  try {
    // One snapshot for all tables.
    db.exec('BEGIN');
    yield* read((table, order = 'rowid') =>
      db.prepare(HAS_TABLE).get(table)
        ? db.prepare(`SELECT * FROM ${table} ORDER BY ${order}`).iterate()
        : [],
    );
  } catch (error) {
    throw new UserError(`${input.name} is damaged or cut off: ${describeError(error)}`);
  } finally {
    db.close();
  }
}
