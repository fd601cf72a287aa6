import { closeSync, createReadStream, openSync, readSync, statSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { UserError } from '@hive-mind/core';
import { decode, decoderFor } from '@hive-mind/kit';
import { describeError } from '@hive-mind/shim-core/internal';

export const HEAD_BYTES = 64 * 1024;

/** Something to read: a file, an entry of a zip, a download, or text that an agent gave. */
export interface Input {
  /** For messages: a path, `export.zip/conversations.json`, or a URL. */
  name: string;
  /** Only for a file of its own on disk, which is what SQLite needs. */
  path?: string;
  /** Only for a download. */
  url?: string;
  mediaType?: string;
  bytes: number;
  modifiedAt: number;
  /** The first 64 KB as text, without a byte-order mark. */
  head: string;
  /** From the start, each time that it is called. */
  chunks(): Iterable<Buffer> | AsyncIterable<Buffer>;
}

export const megabytes = (bytes: number): string => `${Math.ceil(bytes / 2 ** 20).toLocaleString('en')} MB`;

export function whyUnreadable(name: string, error: unknown): string {
  if (error instanceof UserError) return error.message;
  const isTooDeep = error instanceof RangeError && error.message.includes('call stack');
  return `${name} could not be read: ${isTooDeep ? 'it nests too deeply.' : describeError(error)}`;
}

/** It only tells formats apart and is never stored, so bad bytes may pass. */
export const headOf = (start: Buffer): string => legacyHookDecode(start.subarray(0, HEAD_BYTES));

export function fileInput(path: string): Input {
  const { size, mtimeMs } = statSync(path);
  const start = Buffer.allocUnsafe(HEAD_BYTES);
  const fd = openSync(path, 'r');
  try {
    const head = headOf(start.subarray(0, readSync(fd, start)));
    return { name: path, path, bytes: size, modifiedAt: mtimeMs, head, chunks: () => createReadStream(path) };
  } finally {
    closeSync(fd);
  }
}

export function bufferInput(name: string, content: Buffer, more: Partial<Input> = {}): Input {
  const head = headOf(content);
  return { name, bytes: content.length, modifiedAt: Date.now(), head, chunks: () => [content], ...more };
}

/** A character that is cut off at the end is left out, and the format's own reader says that the file is. */
export async function* textChunks(input: Input): AsyncGenerator<string> {
  let decodeNext: ReturnType<typeof decoderFor> | undefined;
  for await (const chunk of input.chunks()) {
    decodeNext ??= decoderFor(input.name, chunk);
    yield decodeNext(chunk, { stream: true });
  }
}

/** For a format that cannot be streamed. */
export async function wholeBuffer(input: Input, maxBytes: number): Promise<Buffer> {
  if (input.bytes > maxBytes) {
    throw new UserError(
      `${input.name} is ${megabytes(input.bytes)}, and the limit for its kind is ${megabytes(maxBytes)}.`,
    );
  }
  const chunks: Buffer[] = [];
  for await (const chunk of input.chunks()) chunks.push(chunk);
  return Buffer.concat(chunks);
}

export async function wholeText(input: Input, maxBytes: number, declared?: string): Promise<string> {
  return decode(input.name, await wholeBuffer(input, maxBytes), declared);
}
