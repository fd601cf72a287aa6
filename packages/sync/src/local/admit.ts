// Frames and pins from other machines. The caller has found that each is later than what is here.

import {
  addTombstone,
  type Intake,
  liftTombstone,
  occurrenceId,
  occurrencesOf,
  recordOccurrence,
  recordParagraphs,
  type Store,
  tombstoneOf,
} from '@hive-mind/core';
import { type SealedFrame, textFingerprint } from '@hive-mind/shim-core/internal';
import type { LocalCopy } from './copies.js';

export interface ArrivingFrame {
  frame: SealedFrame;
  version: number;
  /** See `occurrenceOf`. */
  occurrence?: number;
}

/** Gives the store that has the frame now. One that is here under another id gets a tombstone instead. */
export function admitFrame(intake: Intake, arriving: ArrivingFrame, copy: LocalCopy = {}): Store | undefined {
  const { frame, version } = arriving;
  if (copy.tombstone) for (const store of intake.memory.existing()) liftTombstone(store, frame.id);
  if (copy.frame) intake.overwrite(copy.frame.store, frame);
  else if (!add(intake, arriving)) return undefined;

  const holder = copy.frame?.store ?? intake.store;
  if (copy.frame || version > Date.parse(frame.metadata.timestamp_iso))
    holder.run('UPDATE frames SET revised_at = ? WHERE id = ?', version, frame.id);
  return holder;
}

export function admitPin(
  store: Store,
  id: string,
  { pinned, pinnedAt }: { pinned: boolean; pinnedAt: number },
): void {
  store.run('UPDATE frames SET pinned = ?, pinned_at = ? WHERE id = ?', Number(pinned), pinnedAt, id);
}

function add(intake: Intake, { frame, occurrence }: ArrivingFrame): boolean {
  if (occurrence && !takeOccurrence(intake, frame, occurrence)) return false;
  if (frame.kind === 'passage') recordParagraphs(intake.store, frame);
  const { id, outcome } = intake.restored(frame);
  // A merged project has this note, or has forgotten it, under another of its keys.
  if (id !== frame.id)
    addTombstone(intake.store, frame.id, outcome === 'removed' ? 'forgotten' : 'duplicate');
  return outcome === 'added';
}

/**
 * One machine may have captured a turn live, and another imported it from a copy of the transcript. Every machine
 * keeps the live one, unless either was forgotten. Gives whether the arriving frame is wanted.
 */
function takeOccurrence(intake: Intake, frame: SealedFrame, nth: number): boolean {
  const { store, consulted } = intake;
  const fingerprint = textFingerprint(frame);
  const imported = occurrenceId(fingerprint, nth);
  const held = consulted.flatMap((each) => occurrencesOf(each, fingerprint));
  const twin = frame.id === imported ? held[nth - 1] : held.find((id) => id === imported);
  if (!twin || held.includes(frame.id)) {
    // With a live id, the same words said here later cannot claim it.
    recordOccurrence(store, fingerprint, frame.id, frame.id === imported ? null : frame.id);
    return true;
  }

  const isForgotten = consulted.some((each) => tombstoneOf(each, twin) === 'forgotten');
  if (isForgotten || frame.id === imported) {
    addTombstone(store, frame.id, isForgotten ? 'forgotten' : 'retracted');
    return false;
  }
  intake.remove([twin], 'retracted');
  for (const each of consulted)
    each.run(
      'UPDATE occurrences SET frame_id = ?1, live_id = ?1 WHERE fingerprint = ?2 AND frame_id = ?3',
      frame.id,
      fingerprint,
      twin,
    );
  return true;
}
