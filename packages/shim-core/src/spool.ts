import { dataPath } from './data-dir.js';
import type { InjectedItem } from './engine-protocol.js';
import { midTurnFrameId, textFingerprint } from './frame-id.js';
import type { SealedFrame } from './hook-frame.js';
import { writePrivateFile } from './private-files.js';
import type { Project } from './project.js';
import type { SealedDetails } from './turn-details.js';

export const SPOOL_FORMAT = 2;

export interface FrameEntry {
  kind: 'frame';
  frame: SealedFrame;
  /** A store that the caller chose, in place of the project's usual one. */
  store?: string;
}

/** A message that was not captured, so that harvest leaves it out too. It holds no text, and no folder. */
export interface WithheldEntry {
  kind: 'withheld';
  id: string;
  /** The id that it has if it turns out to be a second prompt in its turn. */
  midTurnId?: string;
  fingerprint: string;
  matchByText?: boolean;
}

export interface InjectionEntry {
  kind: 'injection';
  project: Project;
  host: string;
  sessionId: string;
  at: number;
  /** Absent for a briefing at session start. */
  promptId?: string;
  items: InjectedItem[];
  /** The id of the mesh's news that came with them. */
  news?: string;
}

/** A session's transcript, of which the store takes what it lacks; or, under pause, only its fingerprints. */
export type HistoryEntry =
  | { kind: 'history'; project: Project; frames: SealedFrame[] }
  | { kind: 'withheld-history'; fingerprints: string[] };

/** A prompt that turned out not to be the user's. */
export interface RetractionEntry {
  kind: 'retraction';
  project: Project;
  id: string;
}

export interface DetailsEntry extends SealedDetails {
  kind: 'details';
}

export type SpoolEntry =
  FrameEntry | DetailsEntry | WithheldEntry | InjectionEntry | HistoryEntry | RetractionEntry;

export function projectOfFrame({ metadata }: SealedFrame): Project {
  return { key: metadata.project, root: metadata.project_root };
}

export function withheld(frame: SealedFrame): WithheldEntry {
  return {
    kind: 'withheld',
    id: frame.id,
    midTurnId: frame.role === 'user' ? midTurnFrameId(frame.id, frame.content) : undefined,
    fingerprint: textFingerprint(frame),
    matchByText: frame.metadata.match_by_text,
  };
}

let written = 0;

/** One small file, written and renamed. Names sort by time, so a prompt is ingested before its reply. */
export function writeToSpool(dataDir: string, entry: SpoolEntry): string {
  const sequence = String(written++ % 1e6).padStart(6, '0');
  const name = `${Date.now()}-${process.pid}-${sequence}-${Math.random().toString(36).slice(2, 8)}.json`;
  writePrivateFile(dataPath(dataDir, 'spool', name), JSON.stringify({ format: SPOOL_FORMAT, ...entry }));
  return name;
}
