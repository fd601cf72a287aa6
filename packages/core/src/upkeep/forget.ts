import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import {
  ifExists,
  keysOf,
  listDir,
  looksBack,
  type MemoryRecord,
  noteFrameId,
  removeRulesFiles,
  SessionJournal,
} from '@hive-mind/shim-core/internal';
import { learnedKey } from '../facts/learned.js';
import type { Selection } from '../feature.js';
import { recordForgottenParagraphs } from '../ingest/passages.js';
import { setAsideDir, spoolDir } from '../ingest/spool-files.js';
import type { Memory } from '../memory.js';
import { hasOrphanedSignpost, rebuildIndex } from '../search/term-index.js';
import { sessionsNamed } from '../store/documents.js';
import { byTime, containing, RARE_KIND, storedRecords } from '../store/frames.js';
import { LIST, type SqlValue, type Store } from '../store/store.js';
import { UserError } from '../store/store-error.js';
import {
  addTombstone,
  barredFactId,
  barredTurnId,
  forgottenTimes,
  gappedSessionId,
  tombstoneOf,
} from '../store/tombstones.js';
import { scrubBackups } from './backups.js';
import { scrubFeatures } from './features.js';
import { learnedFrom } from './learned-from.js';
import { removeFrames, removeMany } from './remove.js';

/** Enough of a frame's text to know it by in a file that no longer parses. */
const TELLING_CHARS = 40;
const MIN_TELLING_CHARS = 8;

export function selectFrames(
  memory: Memory,
  { ids, session, project, before, match }: Selection,
): MemoryRecord[] {
  const records = memory.existing().flatMap((store) => {
    const conditions: [string, SqlValue | undefined][] = [
      [`f.id IN ${LIST}`, ids && JSON.stringify(ids)],
      [`s.id IN ${LIST}`, session && JSON.stringify(sessionsNamed(store, session))],
      ['p.key = ?', project],
      ['f.created_at < ?', before],
    ];
    const given = conditions.filter(
      (condition): condition is [string, SqlValue] => condition[1] !== undefined,
    );
    const tests = [
      ...given.map(([sql]) => sql),
      ...(match ? [containing(store, match, { title: true })] : []),
    ];
    if (tests.length === 0) throw new UserError('Say what to forget.');
    return storedRecords(
      store,
      `WHERE ${tests.join(' AND ')} ORDER BY f.created_at`,
      ...given.map(([, value]) => value),
    );
  });
  const found = new Set(records.map(({ id }) => id));
  const unknown = ids?.filter((id) => !found.has(id)) ?? [];
  if (unknown.length > 0)
    throw new UserError(`No memory has the id ${unknown.join(', ')}. Nothing was forgotten.`);
  return records;
}

/** A merged project may have had a note under another key too, and a backup or another machine still holds that one. */
function withDuplicates(memory: Memory, { id, role, project, content }: MemoryRecord): string[] {
  const ids = role === 'note' ? keysOf(memory.settings, project).map((key) => noteFrameId(key, content)) : [];
  const isDuplicate = (other: string) =>
    other !== id && memory.existing().some((store) => tombstoneOf(store, other) === 'duplicate');
  return [id, ...ids.filter(isDuplicate)];
}

/** A later recap, summary or title of their sessions may repeat them. */
function lookingBackAt(memory: Memory, records: MemoryRecord[]): MemoryRecord[] {
  const earliest = new Map<string, MemoryRecord>();
  for (const record of [...records].sort(byTime).reverse())
    if (record.turn && record.kind !== 'fact' && !looksBack(record))
      earliest.set(`${record.host} ${record.session_id}`, record);
  const clauses = "WHERE s.id = ? AND s.host = ? AND f.created_at >= ? AND f.kind NOT IN ('prompt', 'reply')";
  return [...earliest.values()]
    .flatMap(({ session_id, host, created_at }) =>
      memory
        .existing()
        .flatMap((store) => storedRecords(store, clauses, session_id, host, Date.parse(created_at))),
    )
    .filter(looksBack);
}

/** A trigger's words may say as much as its rule does. */
const triggersOn = (memory: Memory, records: MemoryRecord[]) =>
  memory
    .existing()
    .flatMap((store) =>
      storedRecords(
        store,
        `WHERE ${RARE_KIND} = 'trigger' AND f.parent IN ${LIST}`,
        JSON.stringify(records.map(({ id }) => id)),
      ),
    );

/**
 * Erases frames from every copy that we made. Gives the files that may still hold their text.
 * The selection's ids are erased too, whether or not a store still has them.
 */
export function forget(memory: Memory, records: MemoryRecord[], selection: Selection = {}): string[] {
  const said = [...records, ...lookingBackAt(memory, records)];
  const { named, dependent } = learnedFrom(memory, said);
  const chosen = [...said, ...named, ...dependent, ...triggersOn(memory, [...said, ...named])].flatMap(
    (record) => withDuplicates(memory, record),
  );
  const ids = [...new Set([...chosen, ...(selection.ids ?? [])])];
  scrubSpool(memory.dataDir, records, { ...selection, ids });
  removeRulesFiles(memory.dataDir);
  const sessions = new Map(records.map((record) => [`${record.host} ${record.session_id}`, record]));
  for (const { host, session_id } of sessions.values())
    new SessionJournal(memory.dataDir, host, session_id).takeActivity();
  const left =
    ids.length > 0
      ? eraseEverywhere(memory, [...records.filter(({ kind }) => kind !== 'fact'), ...named], ids)
      : [];
  return [...new Set([...left, ...scrubFeatures(memory, selection, dependent)])];
}

function eraseEverywhere(memory: Memory, records: MemoryRecord[], ids: string[]): string[] {
  // The global store takes every tombstone, so they hold even if a project gives up its own store.
  const global = memory.writable(memory.globalPath);
  keepOut(global, records);
  const forgottenAt = forgottenTimes(global, ids);
  return [
    ...memory.existing().flatMap((store) => erase(memory, store, ids, forgottenAt)),
    ...scrubBackups(
      memory,
      (backup) =>
        removeFrames({ features: [] }, backup, ids, 'forgotten', { unindex: false, forgottenAt }) > 0,
    ),
  ];
}

/** Their tombstones know them only by id. This bars the other ways by which their words could come back. */
function keepOut(store: Store, records: MemoryRecord[]): void {
  store.transaction(() => {
    for (const record of records) {
      const { id, kind, turn = id } = record;
      if (kind === 'fact') {
        addTombstone(store, barredFactId(record.parent ?? '', learnedKey(record)), 'withheld');
        continue;
      }
      if (kind !== 'reply' && turn !== id) addTombstone(store, barredTurnId(turn), 'withheld');
      if (record.turn) addTombstone(store, gappedSessionId(record.host, record.session_id), 'withheld');
      if (kind === 'passage') recordForgottenParagraphs(store, record);
    }
  });
}

function erase(memory: Memory, store: Store, ids: string[], forgottenAt: Map<string, number>): string[] {
  const removed = removeMany(memory, store, ids, 'forgotten', { forgottenAt });
  if (hasOrphanedSignpost(store)) rebuildIndex(store);
  return removed > 0 ? store.rewrite() : store.emptyWal();
}

/** What is left after a drain: files set aside, unfinished, or waiting for another store. */
function scrubSpool(dataDir: string, records: MemoryRecord[], { ids = [], match }: Selection): void {
  const escaped = (text: string) => JSON.stringify(text).slice(1, -1).toLowerCase();
  const named = [...ids.map((id) => `"id":"${id}"`), ...(match ? [escaped(match)] : [])];
  const quoted = records
    .filter(({ content }) => content.length >= MIN_TELLING_CHARS)
    .map(({ content }) => escaped(content.slice(0, TELLING_CHARS)));
  // A waiting file is another turn unless its id says otherwise. One that is set aside may have only its text to go by.
  const searches = new Map([
    [spoolDir(dataDir), named],
    [setAsideDir(dataDir), [...named, ...quoted]],
  ]);
  for (const [dir, sought] of searches) {
    for (const path of listDir(dir).map((name) => join(dir, name))) {
      const text = ifExists(() => (statSync(path).isFile() ? readFileSync(path, 'utf8').toLowerCase() : ''));
      if (text && sought.some((trace) => text.includes(trace))) rmSync(path, { force: true });
    }
  }
}
