import { type Env, resolveDataDir } from '@hive-mind/shim-core/internal';
import type { TextFile } from '../config/text-file.js';
import type { Finding } from '../findings.js';
import type { HookRole, RehearsedTurn, Variant } from '../host-description.js';
import type { ServerCommand } from '../mcp-description.js';

/** One of a host's files, and our part in it. */
export interface Edit {
  file: TextFile;
  /** For messages: "our hooks", "our plugin". */
  part: string;
  hasOurs: boolean;
  /** All of it is ours, so it needs no backup. */
  isOurs?: boolean;
  /** Install takes it out, rather than putting it in. */
  isUnwanted?: boolean;
  /** The text with our part in it, and the keys that had to be made for that. */
  add(): { text: string; created: string[][] };
  remove(created: string[][]): string;
  /** The keys that we take to be ours when no record says. */
  assumedCreated: string[][];
}

/** Plays the host: fires the events that have these roles, in order, and gives all that was injected. */
export type Player = (turn: RehearsedTurn, ...roles: (HookRole | undefined)[]) => Promise<string>;

export interface Scratch {
  env: Env & { HIVE_MIND_DATA_DIR: string };
  cwd: string;
  /** For a hook that calls it. */
  server?: ServerCommand;
}

/** A host on this machine, as it is now. Hooks in a config and plugins look the same from here on. */
export interface BareSite {
  env: Env;
  dataDir: string;
  /** Those that are installed or, given choices, that are to be. */
  variants: Variant[];
  edits: Edit[];
  /** Why the host would not read its config as it stands. */
  objection?: string;
  /** The parts of ours that should be there and are not. */
  missing: string[];
  hasOurPlugin?: boolean;
  /** Anything else that decides whether the host runs our code. */
  inspect(): Finding[];
  /** What our edits since then have done to others. */
  afterEdits?(): Finding[];
  player(scratch: Scratch): Player;
}

/** With the MCP server and the instructions among its edits. */
export interface Site extends BareSite {
  /** By path: why one of those two cannot be put in a file, or taken out. */
  obstacles: Map<string, string>;
  /** The files that could hold one of them, and do not. */
  clearPaths: string[];
  server: { isWanted: boolean; command?: ServerCommand; missingFrom: string[] };
}

export const isInstalled = ({ edits }: Site): boolean => edits.some(({ hasOurs }) => hasOurs);

/** What is installed names its data folder, so the variable for a custom one need not be set again. */
export function dataDirInUse(env: Env, recorded: string | undefined): string {
  return (!env.HIVE_MIND_DATA_DIR && recorded) || resolveDataDir(env);
}
