import { tokenize } from '@hive-mind/core';

export const WORD = /[\p{L}\p{N}]+/gu;

/** The words of `text` that search would match with a word of `other`, as written, in order and each once. */
export function sharedWords(text: string, other: string): string[] {
  const terms = new Set(tokenize(other));
  return [...new Set(text.match(WORD))].filter((word) => tokenize(word).some((term) => terms.has(term)));
}
