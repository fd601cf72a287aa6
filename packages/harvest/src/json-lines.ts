import { closeSync, openSync, readSync } from 'node:fs';
import { decoderFor, type EncodingError } from '@hive-mind/kit';
import { type JsonObject, parseObject } from '@hive-mind/shim-core/internal';
import { megabytes } from './input.js';

export const MAX_LINE_BYTES = 64 * 1024 * 1024;
const CHUNK_BYTES = 64 * 1024;
const NEWLINE = 0x0a;

export interface ReadListener {
  /** The message names the file, the line and the cause. */
  onBadLine?(message: string): void;
  onBytes?(count: number): void;
}

export function* fileChunks(path: string, { onBytes }: ReadListener): Generator<Buffer> {
  const fd = openSync(path, 'r');
  try {
    for (;;) {
      const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
      const length = readSync(fd, buffer);
      if (length === 0) return;
      yield buffer.subarray(0, length);
      onBytes?.(length);
    }
  } finally {
    closeSync(fd);
  }
}

/** Not `readline`, which also ends a line at characters that JSON allows in a string. One over the limit is `undefined`. */
export class LineCutter {
  private pieces: Buffer[] = [];
  private length = 0;

  /** The lines that end in this chunk. */
  *cut(chunk: Buffer): Generator<Buffer | undefined> {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      if (this.length === 0 && end - start <= MAX_LINE_BYTES) yield chunk.subarray(start, end);
      else {
        this.keep(chunk.subarray(start, end));
        yield this.rest();
      }
      start = end + 1;
    }
    if (start < chunk.length) this.keep(chunk.subarray(start));
  }

  rest(): Buffer | undefined {
    const line = this.length > MAX_LINE_BYTES ? undefined : Buffer.concat(this.pieces);
    [this.pieces, this.length] = [[], 0];
    return line;
  }

  private keep(piece: Buffer): void {
    this.length += piece.length;
    if (this.length <= MAX_LINE_BYTES) this.pieces.push(piece);
  }
}

function* lines(chunks: Iterable<Buffer>): Generator<Buffer | undefined> {
  const cutter = new LineCutter();
  for (const chunk of chunks) yield* cutter.cut(chunk);
  yield cutter.rest();
}

/** A line's object, else an error that says what is wrong with it, or nothing if it is blank. */
export function parseLine(where: string, line: Buffer | undefined): JsonObject | Error | undefined {
  if (!line) return new Error(`${where} is longer than the limit of ${megabytes(MAX_LINE_BYTES)}.`);
  try {
    const text = decoderFor(where)(line);
    return parseObject(text) ?? (text.trim() ? new Error(`${where} is not a JSON object.`) : undefined);
  } catch (error) {
    return error as EncodingError;
  }
}

/** Streams the objects of a host's transcript. A line that a crash has torn costs no other. */
export function* readJsonLines(
  path: string,
  listener: ReadListener = {},
  chunks: Iterable<Buffer> = fileChunks(path, listener),
): Generator<JsonObject> {
  let lineNumber = 0;
  for (const line of lines(chunks)) {
    const parsed = parseLine(`${path}:${++lineNumber}`, line);
    if (parsed instanceof Error) listener.onBadLine?.(parsed.message);
    else if (parsed) yield parsed;
  }
}
