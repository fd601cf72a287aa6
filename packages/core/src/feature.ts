import type { MemoryRecord, Setting } from '@hive-mind/shim-core/internal';
import type { Health } from './reports/health-report.js';
import type { Store } from './store/store.js';
import type { TombstoneReason } from './store/tombstones.js';

/** Which frames to forget. Every condition given must hold. */
export interface Selection {
  ids?: string[];
  session?: string;
  /** A project's key. */
  project?: string;
  before?: number;
  /** Literal text, in any case. */
  match?: string;
}

/** Frames that are leaving a store. With no `ids`, whole projects are moving to another. */
export interface Removal {
  projects: number[];
  ids?: string[];
  reason?: TombstoneReason;
}

/** What a feature does about the things that it keeps. Forget, wipe, move, repair, purge and health ask each in turn. */
export interface UpkeepOf<Memory> {
  /** The name of its log, if it keeps one. */
  log?: string;
  /** Its own entries in `config.json`. */
  settings?: Record<string, Setting<unknown>>;
  /** Each runs for a store that is open for writing. A hook may be waiting. */
  onOpen?(memory: Memory, store: Store): void;
  beforeClose?(store: Store): void;
  /** Runs when a command, a tool or the console is done with memory that it may have changed. A hook never runs it. */
  afterUse?(memory: Memory): void;
  /** Gives the hosts the hook that a trigger needs, and says what that does. With `dryRun`, it only says. */
  armHosts?(dataDir: string, options: { dryRun: boolean }): string[];
  /** Runs in the transaction that takes the frames out. A hook may be waiting. */
  onRemoval?(store: Store, removal: Removal): void;
  /** Runs when a hook, a tool or the console has changed memory. It must neither wait nor throw. */
  afterWrite?(memory: Memory): void;
  /** Runs when the user has changed which folders or hosts are let in. */
  afterRulesChange?(memory: Memory): void;
  /** What `scrub` would erase of its own, in words, if anything. */
  describeScrub?(memory: Memory, selection: Selection): string | undefined;
  /**
   * Runs once frames have gone, and erases its own records that the selection covers. `learned` went because its sources did.
   * Gives the files that may still hold text.
   */
  scrub?(memory: Memory, selection: Selection, learned: MemoryRecord[]): string[];
  /** Puts the texts that it keeps through today's redaction. Gives the files that may still hold what that took out. */
  redactAgain?(memory: Memory): string[];
  /** A store is about to be deleted, and may be too damaged to open. Gives the user's folders that keep some of its text. */
  releaseStore?(path: string, open: () => Store | undefined): string[];
  /** Throws a `UserError` if a purge would lose something that matters elsewhere. */
  beforePurge?(memory: Memory): Promise<void>;
  /** Ends what it has left running, before every host is uninstalled. It says how that went, and must not throw. */
  stop?(dataDir: string): string | undefined;
  /** Deletes its files from the data folder. */
  purge?(dataDir: string): void;
  /** Adds what it knows. There is no `memory` if that could not be opened. */
  check?(health: Health, memory?: Memory): void;
  /** Adds what the hosts' own files show. */
  checkHosts?(health: Health): void;
}
