import { oneLine, shortHash } from '@hive-mind/shim-core/internal';
import { foldCase } from '../fold-case.js';

/** Names a fact by its words, so that every saying of it has the same name on every machine. */
export const keyOf = (words: string): string =>
  shortHash('fact', foldCase(oneLine(words)).replace(/[.!。！]+$/, ''));
