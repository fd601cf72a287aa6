// Turns can be harvested again, but tombstones, notes, pins and what was learned exist nowhere else. So a small second file holds them too.

import { closeSync, existsSync, openSync, rmSync, statSync } from 'node:fs';
import { errorCode, type MemoryRecord, PRIVATE_FILE_MODE } from '@hive-mind/shim-core/internal';
import { Intake } from '../ingest/intake.js';
import { fingerprintsOf, recordOccurrence } from '../ingest/occurrences.js';
import { restoreRecord } from '../ingest/restore-record.js';
import type { Memory, Upkeep } from '../memory.js';
import { RARE_KIND, storedRecords } from '../store/frames.js';
import { noteLoss } from '../store/loss.js';
import { openDatabase } from '../store/sqlite.js';
import { LIST, Store } from '../store/store.js';
import { StoreError } from '../store/store-error.js';
import { deleteFormerSpare, sparePath } from '../store/store-files.js';
import { addTombstone, forgottenTimes, type TombstoneReason } from '../store/tombstones.js';
import { removeMany } from './remove.js';

/** Those that would come about again by themselves are left out. */
const TOMBSTONES = "tombstones WHERE reason NOT IN ('expired', 'compacted')";
const SPARED =
  "(f.pinned OR f.kind = 'fact' OR (f.turn IS NULL AND f.kind NOT IN ('passage', 'observation') AND f.origin <> 'harvest'))";
const MARK_ALL = `INSERT INTO unspared SELECT id FROM ${TOMBSTONES} UNION ALL SELECT id FROM frames WHERE pinned
  UNION ALL SELECT id FROM frames f WHERE ${RARE_KIND} <> ''`;
const IDS_AT_ONCE = 5000;

interface Spared {
  record?: MemoryRecord;
  tombstone?: { reason: TombstoneReason; at: number; fingerprints: string[] };
}

function withSpare<Result>(store: Store, work: (spare: Store) => Result): Result {
  const path = sparePath(store.path);
  closeSync(openSync(path, 'a', PRIVATE_FILE_MODE));
  const spare = new Store(path, openDatabase(path, { readOnly: false, timeout: 1000 }));
  try {
    spare.flushFully();
    spare.exec(
      'PRAGMA secure_delete = ON; CREATE TABLE IF NOT EXISTS spared (id TEXT PRIMARY KEY, json TEXT NOT NULL)',
    );
    return work(spare);
  } finally {
    spare.close();
  }
}

function sparedIn(store: Store, ids: string[]): Map<string, Spared> {
  const list = JSON.stringify(ids);
  const spared = new Map<string, Spared>();
  for (const record of storedRecords(store, `WHERE f.id IN ${LIST} AND ${SPARED}`, list))
    spared.set(record.id, { record });
  type Row = { id: string; reason: TombstoneReason; at: number };
  for (const { id, reason, at } of store.all<Row>(`SELECT * FROM ${TOMBSTONES} AND id IN ${LIST}`, list))
    spared.set(id, { ...spared.get(id), tombstone: { reason, at, fingerprints: [] } });
  for (const { id, fingerprint } of fingerprintsOf(store, ids))
    spared.get(id)?.tombstone?.fingerprints.push(fingerprint);
  return spared;
}

/** Gives whether the spare has lost any text. */
function copyChanges(store: Store, spare: Store, ids: string[]): boolean {
  const spared = sparedIn(store, ids);
  let hasLostText = false;
  for (const id of ids) {
    const before = spare.value<string>(
      "DELETE FROM spared WHERE id = ? RETURNING json ->> '$.record.content'",
      id,
    );
    if (spared.has(id)) spare.run('INSERT INTO spared VALUES (?, ?)', id, JSON.stringify(spared.get(id)));
    hasLostText ||= before !== undefined && before !== spared.get(id)?.record?.content;
  }
  return hasLostText;
}

const hasSpare = ({ path }: Store) => (statSync(sparePath(path), { throwIfNoEntry: false })?.size ?? 0) > 0;

/** A store and its spare each count their updates, so the two differ once either file has been replaced. */
const editionOf = (store: Store) => store.value<number>("SELECT value FROM meta WHERE key = 'spared'") ?? 0;
const editionOfSpare = (spare: Store) => spare.value<number>('PRAGMA user_version') ?? 0;
const setEdition = (store: Store, edition: number) =>
  store.run("INSERT OR REPLACE INTO meta VALUES ('spared', ?)", edition);

function update(store: Store): void {
  if (hasSpare(store) && !store.value('SELECT 1 FROM unspared')) return;
  store.transaction(() => {
    const isNew = !hasSpare(store);
    if (isNew) store.exec(MARK_ALL);
    const ids = store.all<{ id: string }>('SELECT DISTINCT id FROM unspared').map(({ id }) => id);
    withSpare(store, (spare) => {
      const lots = Array.from({ length: Math.ceil(ids.length / IDS_AT_ONCE) }, (_, n) =>
        ids.slice(n * IDS_AT_ONCE, (n + 1) * IDS_AT_ONCE),
      );
      const losses = spare.transaction(() => {
        spare.exec(`PRAGMA user_version = ${(isNew ? editionOf(store) : editionOfSpare(spare)) + 1}`);
        return lots.map((lot) => copyChanges(store, spare, lot));
      });
      if (losses.includes(true)) spare.exec('VACUUM');
    });
    setEdition(store, editionOf(store) + 1);
    store.exec('DELETE FROM unspared');
  });
}

/** Gives the spare's path if it could not be brought up to date. The changes wait in the store. */
function updateQuietly(store: Store): string[] {
  try {
    update(store);
    deleteFormerSpare(store.path);
    return [];
  } catch (error) {
    if (!(error instanceof StoreError || errorCode(error))) throw error;
    // The store is sound, so the next writer makes a new spare from it.
    if (error instanceof StoreError && error.problem === 'damaged' && error.path !== store.path)
      rmSync(error.path);
    return [sparePath(store.path)];
  }
}

/** Gives the store what only the spare has, and then has the spare follow the store. Gives whether it erased anything. */
function restore(intake: Intake): boolean {
  const { store, memory } = intake;
  const rows = withSpare(store, (spare) => {
    setEdition(store, editionOfSpare(spare));
    return spare.all<{ id: string; json: string }>('SELECT * FROM spared ORDER BY rowid');
  });
  const entries = rows.map(({ id, json }) => ({ id, ...(JSON.parse(json) as Spared) }));
  const isHeld = (id: string) => store.value('SELECT 1 FROM frames WHERE id = ?', id);
  const forgotten = entries.filter(({ id, tombstone }) => tombstone?.reason === 'forgotten' && isHeld(id));
  const waiting = new Set(store.all<{ id: string }>('SELECT id FROM unspared').map(({ id }) => id));
  for (const { id, record } of entries)
    if (record && !waiting.has(id)) restoreRecord(intake, record, 'unknown');
  for (const { id, tombstone } of entries) {
    // Any other removal may have been undone since.
    if (!tombstone || (isHeld(id) && !['forgotten', 'withheld'].includes(tombstone.reason))) continue;
    addTombstone(store, id, tombstone.reason, tombstone.at);
    for (const fingerprint of tombstone.fingerprints) recordOccurrence(store, fingerprint, id, id);
  }
  store.run(`INSERT INTO unspared SELECT * FROM ${LIST}`, JSON.stringify(rows.map(({ id }) => id)));
  store.exec(MARK_ALL);
  const ids = forgotten.map(({ id }) => id);
  return removeMany(memory, store, ids, 'forgotten', { forgottenAt: forgottenTimes(store, ids) }) > 0;
}

/** A store that has never had a spare, where there is one already, stands in the place of a store that was lost. */
function recoverIfNew(memory: Memory, store: Store): void {
  const isKnown = () => store.value("SELECT 1 FROM meta WHERE key = 'spared'");
  if (isKnown()) return;
  const hasErased = store.transaction(() => {
    if (isKnown()) return false;
    // No other store's spare is then likely to be of the same edition.
    setEdition(store, Math.floor(Math.random() * 2 ** 30));
    if (!existsSync(sparePath(store.path))) return false;
    noteLoss(store);
    try {
      return restore(new Intake(memory, store.path));
    } catch (error) {
      if (!(error instanceof StoreError && error.problem === 'damaged')) throw error;
      return false;
    }
  });
  if (hasErased) store.rewrite();
}

/** An older copy that was put back in a store's place lacks what has been saved and forgotten since. */
function recoverIfOlder(memory: Memory, store: Store): void {
  const isBehind = () => hasSpare(store) && withSpare(store, editionOfSpare) !== editionOf(store);
  try {
    // An update holds the store's lock, so the second look cannot fall in the middle of one.
    if (isBehind() && store.transaction(() => isBehind() && restore(new Intake(memory, store.path))))
      store.rewrite();
  } catch (error) {
    // The editions still differ, so the next command tries again.
    if (!(error instanceof StoreError || errorCode(error))) throw error;
  }
}

export const spareCopy: Upkeep = {
  onOpen(memory, store) {
    recoverIfNew(memory, store);
    // A hook has no time to write a store afresh.
    if (memory.reader.kind !== 'hook') recoverIfOlder(memory, store);
  },
  beforeClose: updateQuietly,
  scrub: (memory) => memory.existing().flatMap(updateQuietly),
};
