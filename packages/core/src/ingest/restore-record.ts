import { frameOfRecord, type MemoryRecord, type Origin, sealFrame } from '@hive-mind/shim-core/internal';
import { provenanceOf } from '../store/format-1.js';
import type { Ingested, Intake } from './intake.js';

/** Puts back a frame that this machine had stored. `origin` is for one that records none. */
export function restoreRecord(intake: Intake, record: MemoryRecord, origin: Origin): Ingested {
  // Sealed without its folder, which for a personal document would be taken for its project.
  const found = frameOfRecord({ ...record, cwd: undefined });
  const frame = sealFrame(found, provenanceOf(found, origin));
  frame.metadata.cwd = record.cwd ?? '';
  return intake.restored(frame, record.pinned);
}
