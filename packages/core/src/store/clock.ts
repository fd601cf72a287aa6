// A machine's clock can be wrong for a while. What is done on its word cannot be undone, so a jump must first prove itself.
import { DAY_MS } from '@hive-mind/shim-core/internal';
import type { Store } from './store.js';

const LONGEST_ABSENCE_MS = 180 * DAY_MS;
const PROVED_AFTER_MS = 7 * DAY_MS;
const NOTED_EVERY_MS = 3_600_000;
/** Machines and time zones differ by less. */
const SLACK_MS = DAY_MS;

interface Sighting {
  trusted: number;
  /** What the clock said when it was first seen to have jumped. */
  jumpedTo?: number;
}

const sightingIn = (store: Store): Sighting | null =>
  JSON.parse(store.value<string>("SELECT value FROM meta WHERE key = 'clock'") ?? 'null');

const agrees = (now: number, earlier: number) =>
  now > earlier - SLACK_MS && now < earlier + LONGEST_ABSENCE_MS;

const MISDATED = "meta WHERE key GLOB 'misdated:*'";

/** The frames that came while the clock was behind are dated now, unless it was right to go back. */
function settleMisdated(store: Store, now: number, wasRight: boolean): void {
  const frames = `id IN (SELECT substr(key, 10) FROM ${MISDATED})`;
  if (!wasRight) {
    store.run(`UPDATE frames SET created_at = ?1, revised_at = max(?1, revised_at + 1) WHERE ${frames}`, now);
    store.run(
      `UPDATE sessions SET last_at = ? WHERE no IN (SELECT session FROM frames WHERE ${frames})`,
      now,
    );
  }
  store.run(`DELETE FROM ${MISDATED}`);
}

/** Now or, while the clock is in doubt, the last time at which it was not. */
export function trustedNow(store: Store): { at: number; isInDoubt: boolean } {
  const now = Date.now();
  const written = sightingIn(store);
  const { trusted, jumpedTo } = written ?? { trusted: now };
  const note = (sighting: Sighting) =>
    store.run("INSERT OR REPLACE INTO meta VALUES ('clock', ?)", JSON.stringify(sighting));

  const keepsToJump = jumpedTo !== undefined && agrees(now, jumpedTo);
  if (agrees(now, trusted) || (keepsToJump && now > jumpedTo + PROVED_AFTER_MS)) {
    if (jumpedTo !== undefined) settleMisdated(store, now, keepsToJump && jumpedTo < trusted);
    if (!written || jumpedTo || Math.abs(now - trusted) > NOTED_EVERY_MS) note({ trusted: now });
    return { at: now, isInDoubt: false };
  }
  if (!keepsToJump) note({ trusted, jumpedTo: now });
  return { at: Math.min(now, trusted), isInDoubt: true };
}

/** For a frame that this machine has just dated. If its clock has gone back, the frame would soon look old enough to expire. */
export function noteIfMisdated(store: Store, id: string): void {
  const sighting = sightingIn(store);
  if (sighting && Date.now() <= sighting.trusted - SLACK_MS)
    store.run("INSERT OR IGNORE INTO meta VALUES ('misdated:' || ?, NULL)", id);
}

/** A frame that is dated in the future would stay the newest. It is dated now, which is the latest that it can be from. */
export function mendFutureDates(store: Store): void {
  const { at, isInDoubt } = trustedNow(store);
  const limit = at + SLACK_MS;
  if (isInDoubt || !store.value('SELECT 1 FROM frames WHERE pinned = 0 AND created_at > ?', limit)) return;
  store.run(
    `UPDATE frames AS f SET revised_at = max(revised_at, created_at) + 1, created_at = ?2
     WHERE pinned = 0 AND created_at > ?1`,
    limit,
    at,
  );
  store.run(
    'UPDATE sessions SET last_at = min(?2, coalesce((SELECT max(created_at) FROM frames WHERE session = sessions.no), ?2)) WHERE last_at > ?1',
    limit,
    at,
  );
}
