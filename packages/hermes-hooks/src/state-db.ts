import { existsSync } from 'node:fs';
import { HermesDatabase } from './history/database.js';
import { hermesDatabase } from './homes.js';

const BUSY_MS = 250;

/** Nothing if the profile has no history yet. */
export function readStateDb<Result>(home: string, read: (db: HermesDatabase) => Result): Result | undefined {
  if (!existsSync(hermesDatabase(home))) return undefined;
  const db = new HermesDatabase(hermesDatabase(home), BUSY_MS);
  try {
    return read(db);
  } finally {
    db.close();
  }
}
