import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { deleteFile, projectOfFrame, readIfExists, type SpoolEntry } from '@hive-mind/shim-core/internal';
import type { Memory } from '../memory.js';
import { tidyIndex } from '../search/term-index.js';
import { mendFutureDates, noteIfMisdated } from '../store/clock.js';
import { touchSession } from '../store/sessions.js';
import { StoreError } from '../store/store-error.js';
import { removeFrames } from '../upkeep/remove.js';
import { storeDetails } from './details.js';
import { type Ingested, Intake } from './intake.js';
import { Reading } from './reading.js';
import { parseEntry, setAside, spoolDir, waitingFiles } from './spool-files.js';

/** Small enough that other writers never wait long, and that the clock is checked often. */
const FILES_PER_TRANSACTION = 50;

type Batch = Map<string, SpoolEntry>;

/**
 * Moves the spool into the stores, oldest first, until it is empty or `deadline` has passed.
 * A store that cannot be written keeps its files waiting, and its error is thrown once the others are served.
 */
export function drain(memory: Memory, deadline = Number.POSITIVE_INFINITY): void {
  const names = waitingFiles(memory.dataDir);
  const failures = new Map<string, unknown>();
  for (let from = 0; from < names.length && Date.now() < deadline; from += FILES_PER_TRANSACTION) {
    const batches = [...readByStore(memory, names.slice(from, from + FILES_PER_TRANSACTION))];
    // The global store goes first, so that its notes are there before the replies that they keep out.
    for (const [path, batch] of batches.sort(
      ([a], [b]) => Number(b === memory.globalPath) - Number(a === memory.globalPath),
    )) {
      try {
        if (!failures.has(path)) ingestBatch(memory, path, batch);
      } catch (error) {
        failures.set(path, error);
      }
    }
  }
  if (failures.size > 0) throw failures.values().next().value;
}

function readByStore(memory: Memory, names: string[]): Map<string, Batch> {
  const batches = new Map<string, Batch>();
  for (const name of names) {
    try {
      const text = readIfExists(join(spoolDir(memory.dataDir), name));
      const entry = text === undefined ? undefined : parseEntry(text);
      if (!entry) continue;
      const path = storeOf(memory, entry);
      batches.set(path, (batches.get(path) ?? new Map()).set(name, entry));
    } catch {
      setAside(memory.dataDir, name);
    }
  }
  return batches;
}

/** Notes of what was withheld go to the global store, whose tombstones hold for every project. */
function storeOf(memory: Memory, entry: SpoolEntry): string {
  if (entry.kind === 'frame') return entry.store ?? memory.pathFor(projectOfFrame(entry.frame));
  return 'project' in entry ? memory.pathFor(entry.project) : memory.globalPath;
}

function ingestBatch(memory: Memory, path: string, batch: Batch): void {
  const intake = new Intake(memory, path);
  const { store } = intake;
  const fileOf = (name: string) => join(spoolDir(memory.dataDir), name);

  store.transaction(() => {
    // Another drain may have got here first. Under the lock, each file that it ingested has a receipt or is gone.
    for (const { name } of store.all<{ name: string }>('SELECT name FROM receipts')) {
      if (!existsSync(fileOf(name))) store.run('DELETE FROM receipts WHERE name = ?', name);
    }
    // Before, so that what arrives now is the newer, and after, for what arrives misdated.
    mendFutureDates(store);
    for (const [name, entry] of batch) {
      if (!existsSync(fileOf(name))) continue;
      try {
        store.transaction(() => {
          if (store.run('INSERT OR IGNORE INTO receipts VALUES (?)', name) > 0) ingestEntry(intake, entry);
        });
      } catch (error) {
        if (error instanceof StoreError) throw error;
        setAside(memory.dataDir, name);
      }
    }
    mendFutureDates(store);
    tidyIndex(store);
  });
  for (const name of batch.keys()) deleteFile(fileOf(name));
}

function noteDates({ store }: Intake, frames: Ingested[]): void {
  for (const { id, outcome } of frames) if (outcome === 'added') noteIfMisdated(store, id);
}

function ingestEntry(intake: Intake, entry: SpoolEntry): void {
  switch (entry.kind) {
    case 'frame':
      noteDates(intake, [intake.live(entry.frame)]);
      return;
    case 'details':
      noteDates(intake, storeDetails(intake, entry));
      return;
    case 'withheld':
      intake.withheld(entry);
      return;
    case 'history': {
      const reading = new Reading();
      for (const frame of entry.frames) intake.fromHistory(frame, reading);
      return;
    }
    case 'withheld-history': {
      const reading = new Reading();
      for (const fingerprint of entry.fingerprints) intake.withheldFromHistory(fingerprint, reading);
      return;
    }
    case 'retraction':
      removeFrames(intake.memory, intake.store, [entry.id], 'retracted');
      return;
    case 'injection':
      intake.store.run(
        'INSERT INTO injections (session, at, prompt_id, items, news) VALUES (?, ?, ?, ?, ?)',
        touchSession(intake.store, entry).no,
        entry.at,
        entry.promptId ?? null,
        JSON.stringify(entry.items),
        entry.news ?? null,
      );
      return;
    default:
      throw new Error('unknown kind of spool entry');
  }
}
