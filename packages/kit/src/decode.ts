import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { UserError } from '@hive-mind/core';

export class EncodingError extends UserError {}

/**
 * The one way from a user's bytes to text. A byte-order mark in `start` outranks what is `declared`. Nothing is
 * guessed, since a wrong guess would be stored as the user's words.
 */
export function decoderFor(name: string, start: Uint8Array = new Uint8Array(), declared = 'utf-8') {
  const decoder = new TextDecoder(getBOMEncoding(start) ?? declared, { fatal: true });
  return (bytes: Uint8Array, options?: { stream: boolean }): string => {
    try {
      return decoder.decode(bytes, options);
    } catch {
      throw new EncodingError(
        `${name} has bytes that are not ${decoder.encoding.toUpperCase()}. Save it as UTF-8.`,
      );
    }
  };
}

export const decode = (name: string, bytes: Uint8Array, declared?: string): string =>
  decoderFor(name, bytes, declared)(bytes);
