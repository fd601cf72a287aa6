// Hooks look at the ends of a transcript. One that cannot be read gives nothing: the turn must still be saved.
import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { sleepSync } from '@hive-mind/shim-core/internal';

const NEWLINE = 0x0a;
const FLUSH_MS = 1500;
const LOOK_EVERY_MS = 20;
const FIRST_WINDOW_BYTES = 128 * 1024;
/** A hook reads no further back than this, however long the transcript. */
export const MAX_TAIL_BYTES = 16 * 1024 * 1024;

function peek<Result>(path: string | undefined, look: (fd: number) => Result): Result | undefined {
  let fd: number | undefined;
  try {
    // Without blocking, in case it is a pipe.
    fd = path === undefined ? undefined : openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    return fd === undefined ? undefined : look(fd);
  } catch {
    return undefined;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

function readBytes(fd: number, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, readSync(fd, buffer, 0, length, position));
}

const readAt = (fd: number, position: number, length: number) => readBytes(fd, position, length).toString();

const lineEnd = (bytes: Buffer, start: number) => bytes.indexOf(NEWLINE, start) + 1 || bytes.length;

/** Each is decoded alone, since one character outside ASCII slows the decoding of all that it is in. */
function linesOf(bytes: Buffer): string[] {
  const lines: string[] = [];
  for (let start = 0; start < bytes.length; ) {
    const end = lineEnd(bytes, start);
    lines.push(bytes.toString('utf8', start, end).trimEnd());
    start = end;
  }
  return lines;
}

export function readHead(path: string | undefined, bytes: number): string {
  return peek(path, (fd) => readAt(fd, 0, bytes)) ?? '';
}

/**
 * The last lines, from the one that `findStart` picks; it gives -1 to see more.
 * They are left unparsed, since most of their bytes are tool output.
 */
export function readTail(path: string | undefined, findStart: (lines: string[]) => number): string[] {
  const tail = peek(path, (fd) => {
    const { size } = fstatSync(fd);
    let lines: string[] = [];
    let end = size;
    for (let window = FIRST_WINDOW_BYTES; ; window = Math.min(2 * window, MAX_TAIL_BYTES)) {
      const position = Math.max(0, size - window);
      const bytes = readBytes(fd, position, end - position);
      // What comes before the first break may be half a line, and is left for the next window.
      const cut = position > 0 ? lineEnd(bytes, 0) : 0;
      lines = linesOf(bytes.subarray(cut)).concat(lines);
      end = position + cut;
      const start = findStart(lines);
      if (start !== -1 || position === 0 || window === MAX_TAIL_BYTES) return lines.slice(Math.max(0, start));
    }
  });
  return tail ?? [];
}

/** For a host that writes its transcript a moment late: reads it until that gives something, or gives up. */
export function onceWritten<Result>(read: () => Result | undefined): Result | undefined {
  for (const end = Date.now() + FLUSH_MS; Date.now() < end; sleepSync(LOOK_EVERY_MS)) {
    const result = read();
    if (result) return result;
  }
  return undefined;
}

export function readFrom(path: string, position: number): string {
  return (
    peek(path, (fd) => readAt(fd, position, Math.min(MAX_TAIL_BYTES, fstatSync(fd).size - position))) ?? ''
  );
}
