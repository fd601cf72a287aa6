import type { Upkeep } from '@hive-mind/core';
import type { HistorySource } from '@hive-mind/harvest';
import type { LearningHost } from '@hive-mind/learn';
import type { TerminalHost } from '@hive-mind/mesh';
import type { HostTraits, StdinHook } from '@hive-mind/shim-core/internal';

/** A host can send its prompt hook to the MCP server, in place of starting a process and waiting for it. */
export interface PromptTool {
  name: string;
  /** The fields of the payload that it is given. */
  fields: string[];
  /** The key of `_meta` with which the host marks each of a model's calls, and none of a hook's. */
  modelCallMark: string;
  hook(options: { captureOnly: boolean }): StdinHook;
}

/** A file that a host writes too, and has rules for. */
export interface KeptFile {
  host: string;
  /** What stands between its entries. */
  separator: string;
  /** In code points. */
  maxChars: number;
  whileLocked(work: () => void): Promise<void>;
}

/** What is known of a host at run time. The installer's description of it is larger, and only installers load that. */
export interface HostProfile extends LearningHost, TerminalHost {
  /** Its colour in the console. */
  colour: 'orange' | 'teal' | 'violet' | 'blue' | 'olive' | 'pink' | 'gold' | 'green' | 'magenta' | 'slate';
  traits: HostTraits;
  history: HistorySource;
  /** For settings and files of its own in the data folder. */
  upkeep?: Upkeep;
  /** Other people can write to it, now or later. An MCP server cannot tell them from the user, so it gets none. */
  hasGuests?: boolean;
  /** Other programs start the MCP servers in its config too. Given a client's name, this says which of them it is. */
  borrowerOf?(client: string): string | undefined;
  promptTool?: PromptTool;
  /** For a path that is one of those. */
  keptFile?(path: string): KeptFile | undefined;
  /** How its MCP client's name begins, if that client refuses a result that has no `structuredContent`. */
  strictClient?: string;
}
