import { closeSync, openSync, readSync } from 'node:fs';
import { type JsonObject, parseObject } from '@hive-mind/shim-core/internal';

export const MAX_LINE_BYTES = 64 * 1024 * 1024;
const CHUNK_BYTES = 64 * 1024;
const NEWLINE = 0x0a;

export interface ReadListener {
  onBadLine?(lineNumber: number): void;
  /** Told each line's number before its object is yielded. */
  onLine?(lineNumber: number): void;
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
  *cut(chunk: Buffer): Generator<string | undefined> {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      if (this.length === 0 && end - start <= MAX_LINE_BYTES) yield chunk.toString('utf8', start, end);
      else {
        this.keep(chunk.subarray(start, end));
        yield this.rest();
      }
      start = end + 1;
    }
    if (start < chunk.length) this.keep(chunk.subarray(start));
  }

  rest(): string | undefined {
    const line = this.length > MAX_LINE_BYTES ? undefined : Buffer.concat(this.pieces).toString();
    [this.pieces, this.length] = [[], 0];
    return line;
  }

  private keep(piece: Buffer): void {
    this.length += piece.length;
    if (this.length <= MAX_LINE_BYTES) this.pieces.push(piece);
  }
}

function* lines(chunks: Iterable<Buffer>): Generator<string | undefined> {
  const cutter = new LineCutter();
  for (const chunk of chunks) yield* cutter.cut(chunk);
  yield cutter.rest();
}

/** Streams the objects of a JSON Lines file. */
export function* readJsonLines(
  path: string,
  listener: ReadListener = {},
  chunks: Iterable<Buffer> = fileChunks(path, listener),
): Generator<JsonObject> {
  let lineNumber = 0;
  for (const text of lines(chunks)) {
    lineNumber++;
    listener.onLine?.(lineNumber);
    if (text?.trim() === '') continue;
    const record = text && parseObject(text);
    if (!record) listener.onBadLine?.(lineNumber);
    else yield record;
  }
}
