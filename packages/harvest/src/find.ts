import type { MirroredFolder, NewFrame, TombstoneRecord } from '@hive-mind/core';
import type { SealedDetails, SealedFrame } from '@hive-mind/shim-core/internal';
import type { TranscriptRef } from './transcripts.js';

/** One thing that reading turned up. It is plain data, so that another thread can do the reading. */
export type Find =
  /** `unmasked` is a hash of the text with its secrets, so it is looked up and never stored. */
  | {
      kind: 'history';
      frame: NewFrame;
      fingerprint: string;
      unmasked?: string;
      transcript: number;
      saidAfter?: number;
    }
  | ({ kind: 'details'; transcript: number } & SealedDetails)
  | { kind: 'restored'; frame: SealedFrame; pinned: boolean }
  | { kind: 'document'; frames: SealedFrame[] }
  /** Passages of a host's memory file. If they were written under pause, only those that are held already stay. */
  | { kind: 'mirror'; frames: SealedFrame[]; sessions: string[]; wasPaused: boolean }
  /** It follows the last of a host's memory files. */
  | ({ kind: 'mirrored'; privateHashes: string[] } & MirroredFolder)
  | ({ kind: 'tombstone' } & TombstoneRecord)
  | { kind: 'skipped'; source: string; reason: string; count: number }
  /** Something that the user named held nothing to import. */
  | { kind: 'failure'; message: string }
  | ({ kind: 'plan' } & Outline);

/** What a harvest is about to read. */
export interface Outline {
  bytes: number;
  /** Every source that was looked for. */
  sources: { name: string; files: number }[];
  transcripts: TranscriptRef[];
  /** How many files will not be read, by reason. */
  ignored: Record<string, number>;
}

export interface Listener {
  onBytes(count: number): void;
  /** A line or a file could not be read. */
  onProblem(message: string): void;
}

export const EXCLUDED = 'left out by the "exclude" or "allow" setting';
export const FOLDER_UNKNOWN = 'from an unknown folder, which the "exclude" setting may cover';
export const UNFINISHED = 'in a turn that may still be running';
export const PRIVATE = 'private or empty';

export function framesOf(find: Find): SealedFrame[] {
  if ('frame' in find) return [find.frame];
  return 'frames' in find ? find.frames : [];
}

export function skipped(source: string, reason: string, count = 1): Find {
  return { kind: 'skipped', source, reason, count };
}
