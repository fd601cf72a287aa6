import type { Importance, Labels, Project } from '@hive-mind/shim-core/internal';

/** What to harvest, and where it goes. It is plain data, for the reading thread. */
export interface HarvestRequest {
  /** Absolute paths, URLs, and text given in place. With none, this machine is searched. */
  targets: (string | { name: string; text: string })[];
  /** Read only what these sources recognise. */
  sources?: string[];
  /** Everything goes here, wherever it came from. */
  into?: Project;
  /** Where a document goes otherwise. */
  here: Project;
  /** The folder that text given in place came from, since it may be excluded later. */
  givenIn?: string;
  /** A real path. No file outside it is read, whatever links lead there. */
  confinedTo?: string;
  /** An agent handed this over, and could have written it. */
  isFromAgent?: boolean;
  /** Of the private words that an agent may have repeated in the text that it gave. */
  privateHashes?: string[];
  /** For notes and passages. */
  importance?: Importance;
  labels?: Labels;
}

/** A `--source` that no source has. */
export class UnknownSourceError extends Error {
  override name = 'UsageError';
}

export const isUrl = (target: string): boolean => /^[a-z][a-z\d+.-]+:\/\//i.test(target);
