import { createHash } from 'node:crypto';
import type { Labels } from '@hive-mind/shim-core/internal';

/** Something that Hermes keeps for itself, and that other hosts should know too: a memory entry or a skill. */
export interface Item {
  /** Stays the same when a skill is edited. An edited entry is a new one. */
  key: string;
  digest: string;
  text: string;
  /** `MEMORY.md`, `USER.md` or `SKILL.md`. */
  file: string;
  labels?: Labels;
}

/** Trust is given to a digest, so it must be one for which no stranger can find a second text. */
export const digestOf = (text: string): string =>
  createHash('sha256').update(text.replaceAll('\r\n', '\n').trim()).digest('hex').slice(0, 32);
