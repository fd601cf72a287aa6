// What the mesh keeps in a session's journal.
import {
  briefsAtStartAlone,
  hasLostStart,
  type JsonObject,
  type SessionEvent,
  SessionJournal,
} from '@hive-mind/shim-core/internal';

/** How far a session has followed the mesh. */
export interface MeshCursor {
  version: number;
  /** When time alone may have changed something, as by a lock's expiry. */
  until?: number;
  /** There was nothing at all to tell, so a briefing need not look again. */
  isQuiet?: boolean;
  /** The handoffs that its briefing offered, which it takes by doing real work. */
  offered?: number[];
}

/** A hash of each thing that its model has been told. Absent until it has been told anything. */
export type MeshTold = Record<string, string>;

export interface Progress {
  cursor?: MeshCursor;
  told?: MeshTold;
}

export function readProgress(
  dataDir: string,
  { host, sessionId, moment, isOpening, traits, reason }: SessionEvent,
): Progress {
  const lines = new SessionJournal(dataDir, host, sessionId).lines();
  const cursor = lines.findLast((line) => line.meshCursor)?.meshCursor;
  // A model that has been compacted, or that is owed a briefing, knows nothing.
  const told = lines.findLast((line) => line.meshTold || line.compactedAt)?.meshTold;
  const knowsNothing = (moment === 'prompt' && isOpening) || hasLostStart(traits, reason);
  return { cursor, told: knowsNothing ? undefined : told } as Progress;
}

export function progressLine(
  { moment, traits }: SessionEvent,
  { cursor, told }: Progress,
): JsonObject | undefined {
  // What the host may lose does not count as told.
  const isKept = !traits.dropsInjections && (moment !== 'start' || briefsAtStartAlone(traits));
  return (cursor ?? told) && { meshCursor: cursor, meshTold: isKept ? told : undefined };
}
