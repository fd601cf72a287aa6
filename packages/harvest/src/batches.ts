import { type Find, framesOf, type Listener } from './find.js';
import { readExport } from './read-export.js';
import { type HistoryJob, readHistory } from './read-history.js';
import type { HarvestRequest } from './request.js';
import type { TranscriptRef } from './transcripts.js';

/** The write lock is held for one batch, and a hook waits only a moment for it. */
const BATCH_FINDS = 1000;
const BATCH_CHARS = 1_000_000;
export const MAX_PROBLEMS = 10;

/** What can be read without the readers' libraries. */
export type PlainJob = (HistoryJob & { transcripts: TranscriptRef[] }) | { exportPath: string };
export type RequestJob = HistoryJob & {
  request: HarvestRequest;
  /** By host: the private words that earlier harvests met in its memory files. */
  privateHashes?: Record<string, string[]>;
};
export type Job = PlainJob | RequestJob;

export interface Batch {
  finds: Find[];
  /** How much input was read for it. */
  bytes: number;
  errors: number;
  /** The first few errors, in words. */
  problems: string[];
}

const emptyBatch = (): Batch => ({ finds: [], bytes: 0, errors: 0, problems: [] });

export async function* inBatches(
  read: (listener: Listener) => Iterable<Find> | AsyncIterable<Find>,
): AsyncGenerator<Batch> {
  let batch = emptyBatch();
  let chars = 0;
  const finds = read({
    onBytes(count) {
      batch.bytes += count;
    },
    onProblem(message) {
      if (++batch.errors <= MAX_PROBLEMS) batch.problems.push(message);
    },
  });
  for await (const find of finds) {
    batch.finds.push(find);
    for (const { content } of framesOf(find)) chars += content.length;
    if (batch.finds.length < BATCH_FINDS && chars < BATCH_CHARS && find.kind !== 'plan') continue;
    yield batch;
    batch = emptyBatch();
    chars = 0;
  }
  yield batch;
}

export function readBatches(job: PlainJob): AsyncGenerator<Batch> {
  return inBatches((listener) =>
    'exportPath' in job ? readExport(job.exportPath, listener) : readHistory(job, job.transcripts, listener),
  );
}
