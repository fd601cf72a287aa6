import { shortHash } from '@hive-mind/shim-core/internal';
import { LIST, type Store } from './store.js';

/**
 * `withheld`: never captured, because capture was paused or off. `retracted`: not the user's words after all.
 * `replaced`: gone from its document, until the document has the passage again.
 * `cleared`: a field of the identity, or an item of awareness, that no longer holds.
 * `duplicate`: a note that two merged projects both held.
 */
export const TOMBSTONE_REASONS = [
  'forgotten',
  'expired',
  'compacted',
  'withheld',
  'retracted',
  'replaced',
  'cleared',
  'duplicate',
] as const;
export type TombstoneReason = (typeof TOMBSTONE_REASONS)[number];

/** The first reason stands, except that forgetting outranks every other. */
export function addTombstone(store: Store, id: string, reason: TombstoneReason, at = Date.now()): void {
  store.run(
    `INSERT INTO tombstones (id, reason, at) VALUES (?, ?, ?) ON CONFLICT DO UPDATE
     SET reason = excluded.reason, at = excluded.at WHERE excluded.reason = 'forgotten' AND reason <> 'forgotten'`,
    id,
    reason,
    at,
  );
}

/** Gives when the frame was removed, if it was. */
export function liftTombstone(store: Store, id: string): number | undefined {
  return store.value('DELETE FROM tombstones WHERE id = ? RETURNING at', id);
}

export function tombstoneOf(store: Store, id: string): TombstoneReason | undefined {
  return store.value('SELECT reason FROM tombstones WHERE id = ?', id);
}

/** When each of these was forgotten, of those that were. */
export function forgottenTimes(store: Store, ids: string[]): Map<string, number> {
  const query = `SELECT id, at FROM tombstones WHERE reason = 'forgotten' AND id IN ${LIST}`;
  const rows = store.all<{ id: string; at: number }>(query, JSON.stringify(ids));
  return new Map(rows.map(({ id, at }) => [id, at]));
}

/** A tombstone under this id keeps out the rest of a turn that has lost a frame other than its first. */
export const barredTurnId = (turn: string): string => shortHash('barred turn', turn);

/** One under this id keeps out what looks back over a session, since something in it has been forgotten. */
export const gappedSessionId = (host: string, sessionId: string): string =>
  shortHash('gapped session', host, sessionId);

/** One under this id keeps out a chat's title, since the prompt that it was made from has been forgotten. */
export const untitledSessionId = (host: string, sessionId: string): string =>
  shortHash('untitled session', host, sessionId);

/** One under this id keeps a fact from being learned again from the same frame, since the user has forgotten its words. */
export const barredFactId = (quoted: string, key: string): string => shortHash('barred fact', quoted, key);
