import { renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import {
  assertHookFrame,
  dataPath,
  ifExists,
  listDir,
  makePrivateDir,
  onceReleased,
  parseObject,
  SPOOL_FORMAT,
  type SpoolEntry,
  UNFINISHED_SUFFIX,
} from '@hive-mind/shim-core/internal';
import { provenanceOf } from '../store/format-1.js';

/** A hook that was killed between writing and renaming leaves a file that nobody will finish. */
const ABANDONED_AFTER_MS = 60_000;

export const spoolDir = (dataDir: string): string => dataPath(dataDir, 'spool');
export const setAsideDir = (dataDir: string): string => dataPath(dataDir, 'spool', 'set-aside');

/** Oldest first. */
export function waitingFiles(dataDir: string): string[] {
  const dir = spoolDir(dataDir);
  const isAbandoned = (name: string) =>
    Date.now() - (statSync(join(dir, name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) >
    ABANDONED_AFTER_MS;
  return listDir(dir).filter(
    (name) => name !== 'set-aside' && (!name.endsWith(UNFINISHED_SUFFIX) || isAbandoned(name)),
  );
}

export function setAside(dataDir: string, name: string): void {
  makePrivateDir(setAsideDir(dataDir));
  ifExists(() =>
    onceReleased(() => renameSync(join(spoolDir(dataDir), name), join(setAsideDir(dataDir), name))),
  );
}

/** Gives nothing for a file from a newer version, which waits for that version. Throws if it is not an entry. */
export function parseEntry(text: string): SpoolEntry | undefined {
  const entry = parseObject(text);
  if (Number(entry?.format) > SPOOL_FORMAT) return undefined;
  if (entry?.kind === 'frame') assertHookFrame(entry.frame);
  else if (typeof entry?.kind !== 'string') throw new Error('not a spool entry');
  const parsed = entry as unknown as SpoolEntry;
  const frames = parsed.kind === 'frame' ? [parsed.frame] : parsed.kind === 'history' ? parsed.frames : [];
  for (const frame of frames) Object.assign(frame, provenanceOf(frame, 'hook'));
  return parsed;
}
