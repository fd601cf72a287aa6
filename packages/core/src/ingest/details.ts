import { looksBack, type SealedDetails, textFingerprint } from '@hive-mind/shim-core/internal';
import { FOLLOWS_IN_TURN, storedRecord, storedRecords } from '../store/frames.js';
import type { Store } from '../store/store.js';
import { barredTurnId, gappedSessionId } from '../store/tombstones.js';
import type { Ingested, Intake } from './intake.js';
import { occurrencesOf } from './occurrences.js';
import type { Reading } from './reading.js';
import { REVISED } from './write-frame.js';

/** The id under which the turn's first frame is stored, or would be. */
function storedTurn(intake: Intake, { turn, fingerprint = '' }: SealedDetails, reading?: Reading): string {
  const known = reading?.storedIds.get(turn) ?? (intake.knows(turn) ? turn : undefined);
  return known ?? intake.consulted.flatMap((store) => occurrencesOf(store, fingerprint)).at(-1) ?? turn;
}

function markUndone(store: Store, turn: string): void {
  store.run(
    `UPDATE frames AS f SET labels = json_set(coalesce(labels, '{}'), '$.undone', 'true'), ${REVISED}
    WHERE (f.id = ?2 OR (${FOLLOWS_IN_TURN} = ?2)) AND labels ->> 'undone' IS NULL`,
    Date.now(),
    turn,
  );
}

const factsQuoting = (store: Store, prompt: string) =>
  storedRecords(store, `WHERE ${FOLLOWS_IN_TURN} = ?1 AND f.kind = 'fact' AND f.parent = ?1`, prompt).map(
    ({ id }) => id,
  );

/** Adds what a transcript tells of a turn, and gives what became of each frame. Only harvest has a `reading`. */
export function storeDetails(intake: Intake, details: SealedDetails, reading?: Reading): Ingested[] {
  const { source, sessionId, reply = '', beganAt, verdict } = details;
  const { policy } = intake.memory;
  const turn = storedTurn(intake, details, reading);
  const [opening] = intake.consulted.flatMap((store) => storedRecord(store, turn) ?? []);
  const isGone = (id: string) => ![undefined, 'retracted'].includes(intake.tombstone(id));
  const isTurnGone = [turn, barredTurnId(turn), reply].some(isGone);
  const hasGaps = reading?.hasGaps || isGone(gappedSessionId(source, sessionId));
  // The model can change folder as it works, but a turn has one project.
  const place = opening && {
    project: opening.project,
    project_root: opening.project_root,
    cwd: opening.cwd ?? '',
  };

  const results = details.frames.map((frame): Ingested => {
    const { id, kind, metadata } = frame;
    const isOpening = id === details.turn;
    const fingerprint = textFingerprint(frame);
    const hooked =
      kind === 'prompt' && intake.consulted.flatMap((store) => occurrencesOf(store, fingerprint))[0];
    if (hooked || (isOpening && opening)) return { id: hooked || turn, outcome: 'duplicate' };
    const at = Date.parse(metadata.timestamp_iso);
    const since = (looksBack(frame) && reading?.beganAt) || Date.parse(beganAt ?? metadata.timestamp_iso);
    const isBarred =
      isTurnGone || policy.whyNotKeepSaid(Math.min(since, at), at) || (hasGaps && looksBack(frame));
    if (isBarred) return { id, outcome: intake.knows(id) && !intake.tombstone(id) ? 'duplicate' : 'removed' };
    return intake.restored({ ...frame, turn, metadata: { ...metadata, ...place } });
  });

  if (verdict === 'undone') for (const store of intake.changeable) markUndone(store, turn);
  if (verdict === 'not typed' && opening?.kind === 'prompt')
    intake.remove([turn, ...intake.changeable.flatMap((store) => factsQuoting(store, turn))], 'retracted');
  return results;
}
