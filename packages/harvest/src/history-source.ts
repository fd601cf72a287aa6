import type { Env, JsonObject, Source, TurnDetails, TurnEvent } from '@hive-mind/shim-core/internal';
import type { ReadListener } from './json-lines.js';
import type { MemoryFiles } from './memory-files/description.js';
import type { SeenIds } from './seen-ids.js';

export interface ReadOptions extends ReadListener {
  /** When the file was last written: the date of whatever in it has none. */
  modifiedAt: string;
  /** Nothing has written to it for a long time, so its last turn will never be finished. */
  isIdle: boolean;
  /** Hears of the prompts that are left for later, since the model may still be answering them. */
  onUnfinished?(prompts: number): void;
  /** For a reader to note what it has met. One set serves all the files of a harvest. */
  seen: SeenIds;
}

/** One host's history on disk. */
export interface HistorySource {
  name: Source;
  /** The folders and files where the host keeps it. */
  roots(env: Env): string[];
  /** Whether a file under those folders is a transcript, going by its path. */
  isTranscript(path: string): boolean;
  isDatabase?(path: string): boolean;
  memoryFiles?: MemoryFiles;
  /** Whether a file is this host's, going by its path, although it cannot be read as JSON Lines. */
  isOpaque?(path: string): boolean;
  /** Whether a record near the start of a file shows that it is this host's. */
  recognises(record: JsonObject): boolean;
  /** The messages of finished turns, in order. */
  read(path: string, options: ReadOptions): Iterable<TurnEvent | TurnDetails>;
}

export type Histories = readonly HistorySource[];
