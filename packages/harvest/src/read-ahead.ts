import { on } from 'node:events';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { type Batch, type Job, type PlainJob, type RequestJob, readBatches } from './batches.js';
import type { Ask } from './reader-thread.js';

/** Set by the build, which puts the thread's script beside every command. */
declare const BUNDLED: true | undefined;

/** Less than this is read before a thread would have started and warmed up. */
const THREAD_FROM_BYTES = 2_000_000;
/** Enough to keep both threads busy, and all that is ever held in memory. */
const BATCHES_AHEAD = 3;
/** A batch that comes this soon was ready before it was wanted. */
const NO_WAIT_MS = 10;
/** What the thread makes dies young, so V8's usual 48 MB would buy nothing. */
const YOUNG_HEAP_MB = 12;
/** Left alone, V8 lets each thread's heap reach four times what is in use before it collects. */
const HEAP_GROWTH = '--heap-growing-percent=15';

/** Parsing and redacting take as long as writing does, so a large job is read by a second thread meanwhile. */
export function readAhead(job: PlainJob, bytes: number): AsyncIterable<Batch> {
  const pays = bytes >= THREAD_FROM_BYTES && availableParallelism() > 1;
  return pays && typeof BUNDLED !== 'undefined' ? readInThread(job) : readBatches(job);
}

/** The readers and their libraries are built into the thread's script alone, so no command pays to load them. */
export async function* readRequested(job: RequestJob): AsyncGenerator<Batch> {
  if (typeof BUNDLED !== 'undefined') yield* readInThread(job);
  else yield* (await import('./read-request.js')).requestBatches(job);
}

async function* readInThread(job: Job): AsyncGenerator<Batch> {
  (await import('node:v8')).setFlagsFromString(HEAP_GROWTH);
  const thread = new Worker(join(__dirname, 'reader-thread.cjs'), {
    workerData: { ...job, histories: undefined },
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
  });
  const ask = (request: Ask) => thread.postMessage(request);
  try {
    for (let asked = 0; asked < BATCHES_AHEAD; asked++) ask({ withTerms: false });
    let idleSince = performance.now();
    // `on` throws what the thread throws.
    for await (const [json] of on(thread, 'message')) {
      if (typeof json !== 'string') throw Object.assign(new Error(), json);
      const withTerms = performance.now() - idleSince < NO_WAIT_MS;
      const batch: Batch | null = JSON.parse(json);
      if (!batch) return;
      ask({ withTerms });
      yield batch;
      idleSince = performance.now();
    }
  } finally {
    await thread.terminate();
  }
}
