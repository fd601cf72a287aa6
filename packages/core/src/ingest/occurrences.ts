// Where a host's history lacks the id that its hooks give, a live frame and its imported twin are matched by text.
import { shortHash } from '@hive-mind/shim-core/internal';
import { LIST, type Store } from '../store/store.js';

/** The id that an import gives to the nth saying of a text. */
export const occurrenceId = (fingerprint: string, nth: number): string =>
  shortHash('occurrence', fingerprint, String(nth));

export function recordOccurrence(
  store: Store,
  fingerprint: string,
  frameId: string,
  liveId: string | null,
): void {
  store.run('INSERT OR IGNORE INTO occurrences VALUES (?, ?, ?)', fingerprint, frameId, liveId);
}

/** The frame for each time that the session held this text, removed frames included. */
export function occurrencesOf(store: Store, fingerprint: string): string[] {
  return store
    .all<{ id: string }>(
      'SELECT frame_id AS id FROM occurrences WHERE fingerprint = ? ORDER BY rowid',
      fingerprint,
    )
    .map(({ id }) => id);
}

/** Takes an imported frame with this text as the live one's own. Gives its id, if there was one to take. */
export function claimImported(store: Store, fingerprint: string, liveId: string): string | undefined {
  return store.value(
    `UPDATE occurrences SET live_id = ?
     WHERE rowid = (SELECT max(rowid) FROM occurrences WHERE fingerprint = ? AND live_id IS NULL) RETURNING frame_id`,
    liveId,
    fingerprint,
  );
}

/** The id under which a live frame is stored, which differs if it claimed an imported one. */
export function storedId(store: Store, liveId: string): string {
  return store.value<string>('SELECT frame_id FROM occurrences WHERE live_id = ?', liveId) ?? liveId;
}

/** The texts that each of these frames was known by, for those that have any. */
export function fingerprintsOf(store: Store, ids: string[]): { id: string; fingerprint: string }[] {
  const query = `SELECT frame_id AS id, fingerprint FROM occurrences WHERE frame_id IN ${LIST}`;
  return ids.length > 0 ? store.all(query, JSON.stringify(ids)) : [];
}
