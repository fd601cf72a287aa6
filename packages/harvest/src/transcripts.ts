import { statSync } from 'node:fs';
import { DAY_MS, type Env } from '@hive-mind/shim-core/internal';
import type { HistorySource, ReadOptions } from './history-source.js';
import { type ReadListener, readJsonLines } from './json-lines.js';
import type { SeenIds } from './seen-ids.js';
import { filesAt, type OnUnreadable } from './walk.js';

const RECORDS_SNIFFED = 20;

export interface Transcript {
  source: HistorySource;
  path: string;
  /** It holds many sessions, and the host writes to it all the time. */
  isDatabase: boolean;
  bytes: number;
  createdAt: number;
  modifiedAt: number;
}

/** A transcript, with its source by name. */
export interface TranscriptRef extends Pick<Transcript, 'path' | 'createdAt' | 'modifiedAt' | 'isDatabase'> {
  host: string;
}

export function describe(source: HistorySource, path: string): Transcript[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile()
    ? [
        {
          source,
          path,
          isDatabase: source.isDatabase?.(path) ?? false,
          bytes: stats.size,
          createdAt: stats.birthtimeMs || stats.mtimeMs,
          modifiedAt: stats.mtimeMs,
        },
      ]
    : [];
}

/** Oldest first, so that a turn which a fork has copied is filed where it happened. A database only fills the gaps. */
export const inOrder = (transcripts: Transcript[]) =>
  transcripts.sort((a, b) => Number(a.isDatabase) - Number(b.isDatabase) || a.createdAt - b.createdAt);

/** Everything that these hosts have on this machine. */
export function findTranscripts(
  sources: readonly HistorySource[],
  env: Env = process.env,
  onUnreadable?: OnUnreadable,
): Transcript[] {
  return inOrder(
    sources.flatMap((source) =>
      source
        .roots(env)
        .flatMap((root) => filesAt(root, onUnreadable))
        .filter(source.isTranscript)
        .flatMap((path) => describe(source, path)),
    ),
  );
}

export function sniff(path: string, sources: readonly HistorySource[]): HistorySource | undefined {
  const named = sources.find((source) => source.isDatabase?.(path) || source.isOpaque?.(path));
  if (named) return named;
  let sniffed = 0;
  for (const record of readJsonLines(path)) {
    const source = sources.find((candidate) => candidate.recognises(record));
    if (source || ++sniffed >= RECORDS_SNIFFED) return source;
  }
  return undefined;
}

export function readOptions(
  { modifiedAt }: Pick<Transcript, 'modifiedAt'>,
  run: ReadListener & { seen?: SeenIds } = {},
): ReadOptions {
  return {
    seen: new Set(),
    ...run,
    modifiedAt: new Date(modifiedAt).toISOString(),
    isIdle: Date.now() - modifiedAt > DAY_MS,
  };
}

/** When any of them was last written. 0 if there are none. */
export const lastWritten = (transcripts: Pick<Transcript, 'modifiedAt' | 'isDatabase'>[]): number =>
  transcripts.reduce(
    (latest, { modifiedAt, isDatabase }) => (isDatabase ? latest : Math.max(latest, modifiedAt)),
    0,
  );

export const refOf = ({ source, path, createdAt, modifiedAt, isDatabase }: Transcript): TranscriptRef => ({
  host: source.name,
  path,
  createdAt,
  modifiedAt,
  isDatabase,
});
