// A long text is read a part at a time.
import { characterBoundary } from '@hive-mind/shim-core/internal';
import * as z from 'zod/mini';
import { described } from './tool.js';

const PART_CHARS = 16_000;

export const offsetArgument = described(
  z._default(z.int().check(z.gte(0)), 0),
  'The next_offset of a long text.',
);

export function partOf(text: string, offset: number): { part: string; next_offset?: number } {
  const end = characterBoundary(text, offset + PART_CHARS);
  return {
    part: text.slice(characterBoundary(text, offset), end),
    next_offset: end < text.length ? end : undefined,
  };
}
