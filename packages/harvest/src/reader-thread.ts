import { parentPort, workerData } from 'node:worker_threads';
import { termsOfFrame } from '@hive-mind/core';
import { type Batch, type Job, readBatches } from './batches.js';
import type { Histories } from './history-source.js';

/** Asks for one more batch. */
export interface Ask {
  /** The writer is the slower of the two, so this thread takes on some of its work. */
  withTerms: boolean;
}

async function* read(job: Job): AsyncGenerator<Batch> {
  yield* 'request' in job ? (await import('./read-request.js')).requestBatches(job) : readBatches(job);
}

function addTerms({ finds }: Batch): void {
  for (const find of finds)
    if (find.kind === 'history') find.frame.terms = termsOfFrame(find.frame, find.frame.metadata);
}

/** `null` answers that there is no batch left. */
export function serveBatches(histories: Histories): void {
  const batches = read({ ...workerData, histories });
  parentPort?.on('message', ({ withTerms }: Ask) =>
    batches.next().then(
      ({ value }) => {
        if (value && withTerms) addTerms(value);
        // JSON crosses in half the time of a structured clone.
        parentPort?.postMessage(JSON.stringify(value ?? null));
      },
      // Thrown, it could overtake the batches before it. A clone would lose its name and code.
      (error) =>
        parentPort?.postMessage({ ...error, name: error.name, message: error.message, stack: error.stack }),
    ),
  );
}
