import { parentPort, workerData } from 'node:worker_threads';
import { type Batch, type Job, readBatches } from './batches.js';
import type { Histories } from './history-source.js';

async function* read(job: Job): AsyncGenerator<Batch> {
  yield* 'request' in job ? (await import('./read-request.js')).requestBatches(job) : readBatches(job);
}

/** Each message asks for one more batch, and `null` answers that there is none. */
export function serveBatches(histories: Histories): void {
  const batches = read({ ...workerData, histories });
  parentPort?.on('message', () =>
    batches.next().then(
      // JSON crosses in half the time of a structured clone.
      ({ value }) => parentPort?.postMessage(JSON.stringify(value ?? null)),
      // Thrown, it could overtake the batches before it. A clone would lose its name and code.
      (error) =>
        parentPort?.postMessage({ ...error, name: error.name, message: error.message, stack: error.stack }),
    ),
  );
}
