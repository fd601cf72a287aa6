import { readSync, writeSync } from 'node:fs';
import { type JsonObject, parseObject } from './json.js';
import { errorCode } from './private-files.js';
import { sleepSync } from './sleep.js';

export const MAX_PAYLOAD_BYTES = 32 * 1024 * 1024;
const STDIO_DEADLINE_MS = 1000;
const CHUNK_BYTES = 65_536;

export class PayloadError extends Error {
  override name = 'PayloadError';
}

/** Repeats a read or write that would block. Gives 0 once the deadline has passed. */
function whenReady(transfer: () => number, deadline: number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (errorCode(error) !== 'EAGAIN') throw error;
      if (Date.now() > deadline) return 0;
      sleepSync(0.5);
    }
  }
}

type PipeBinding = { Pipe: new (type: number) => { open(fd: number): number } };

/**
 * `process.stdin` loads Node's streams, which takes longer than the search does, and a blocking read
 * cannot be given a deadline. Wrapping the descriptor in a bare pipe handle makes it non-blocking for free.
 */
function makeStdinNonBlocking(): boolean {
  if (process.platform === 'win32') return false;
  try {
    const { Pipe } = (process as unknown as { binding(name: string): PipeBinding }).binding('pipe_wrap');
    return new Pipe(0).open(0) === 0;
  } catch {
    return false;
  }
}

async function* stdinChunks(): AsyncGenerator<Buffer> {
  if (!makeStdinNonBlocking()) {
    setTimeout(
      () => process.stdin.destroy(new PayloadError('stdin stayed silent')),
      STDIO_DEADLINE_MS,
    ).unref();
    return yield* process.stdin;
  }
  const deadline = Date.now() + STDIO_DEADLINE_MS;
  for (;;) {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    const length = whenReady(() => readSync(0, chunk), deadline);
    if (length === 0) return;
    yield chunk.subarray(0, length);
  }
}

/** Each script has its own copy of this module, and stdin can be read only once. */
const shared = globalThis as { hiveMindPayload?: JsonObject };

export function handOver(payload: JsonObject): void {
  shared.hiveMindPayload = payload;
}

/** The JSON object on stdin, as soon as it is whole: some hosts never close the pipe. */
export async function readPayload(): Promise<JsonObject | undefined> {
  if (shared.hiveMindPayload) return shared.hiveMindPayload;
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stdinChunks()) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > MAX_PAYLOAD_BYTES) throw new PayloadError(`the payload is over ${MAX_PAYLOAD_BYTES} bytes`);
    const mayBeWhole = chunk.subarray(-64).toString().trimEnd().endsWith('}');
    const payload = mayBeWhole && parseObject(Buffer.concat(chunks).toString());
    if (payload) return payload;
  }
  if (bytes > 0) throw new PayloadError('the payload is not a JSON object');
  return undefined;
}

export function writeStdout(text: string): void {
  const deadline = Date.now() + STDIO_DEADLINE_MS;
  for (let rest = Buffer.from(text); rest.length > 0; ) {
    const length = whenReady(() => writeSync(1, rest), deadline);
    if (length === 0) return;
    rest = rest.subarray(length);
  }
}
