import type { Upkeep } from '@hive-mind/core';
import type { HostProfile } from '@hive-mind/engine';
import type { Env, JsonObject } from '@hive-mind/shim-core/internal';
import type { Command } from 'commander';
import type { Finding } from './findings.js';
import type { HostExtras } from './mcp-description.js';

export type HookRole = 'start' | 'prompt' | 'reply';

export interface HookDescription {
  /** The host's name for the event. */
  event: string;
  /** The file in the package's `src/hooks`, without its extension. Installed commands name it, so it never changes. */
  script: string;
  /** Narrows the event, in the host's own terms. */
  matcher?: string;
  /** The part that it plays when `verify` rehearses a conversation. */
  role?: HookRole;
  /** Fields of its entry that differ from the format's. */
  entry?: JsonObject;
  /** It starts a moment late, to leave the processor to a hook that the user is waiting for. */
  givesWay?: boolean;
  /** With these, the host starts nothing. It sends these fields of the payload to the MCP tool that `script` names. */
  toolFields?: string[];
}

export type Variant = 'warm' | 'guardEdits' | 'guardRules' | 'failureHints';

/** What a variant means on one host. */
export interface HostVariant {
  /** A plugin has none, and reads the install record. */
  hooks?: HookDescription[];
  /** The script of the hook whose place they take. */
  replaces?: string;
  /** The oldest version of the host that can do it. */
  minimum?: string;
}

/** How a host's config file lists hooks, and what it tolerates. */
export interface ConfigFormat {
  /** `grouped`: `{ hooks: [entry] }` for each. `flat`: the entries themselves. */
  layout: 'grouped' | 'flat';
  /** The fields of an entry, beside `command`. */
  entry: JsonObject;
  /** Top-level fields without which the host ignores the file. */
  required?: JsonObject;
  comments: boolean;
  byteOrderMark: boolean;
}

export interface RehearsedTurn {
  sessionId: string;
  turnId: string;
  cwd: string;
  prompt: string;
  reply: string;
  /** What it ran, for a host's transcript. */
  ran?: { id: string; command: string; code: number; output: string }[];
}

/** One of our entries in a config file. */
export interface InstalledHook {
  event: string;
  script: string;
  /** Empty for a hook that calls the MCP server. */
  command: string;
  entry: JsonObject;
  /** Its group's place in the event's list, and its own place in the group. */
  position: [group: number, handler: number];
  group: JsonObject;
}

export interface Inspection {
  env: Env;
  configPath: string;
  config: JsonObject;
  hooks: InstalledHook[];
}

export interface HostBasics extends HostProfile, HostExtras {
  /** Who receives the memory that is injected into this host. */
  provider: string;
  version: {
    /** Programs that print it when given `--version`. */
    programs: string[];
    /** Tells its answer from that of another program with the same name. */
    prints?: RegExp;
    /** JSON files with a `version`, for an application that has no such program. */
    manifests?(env: Env): string[];
    /** With it, an older version or a new major one is refused. Without it, any unknown one only gets a warning. */
    minimum?: string;
    /** Those whose hooks we know, oldest first. */
    known: string[];
  };
  /** Commands that its package has beside the usual four. */
  addCommands?(program: Command, features: readonly Upkeep[]): void;
  variants?: Partial<Record<Variant, HostVariant>>;
}

/** A host that starts a command of ours for each event. */
export interface HostDescription extends HostBasics {
  kind?: 'hooks';
  configPath(env: Env): string;
  format: ConfigFormat;
  /** A program that runs its hooks may append the payload to the command as a here-document, in place of piping it. */
  takesHereDocument?: boolean;
  hooks: HookDescription[];
  /** For a host that deletes old transcripts: after how many days by default, and the key in its config that says so. */
  historyLimit?: { days: number; setting: string };
  /** What the host would send to a hook during this turn. */
  payload(event: string, turn: RehearsedTurn): JsonObject;
  /** For a host whose end-of-turn hook reads the transcript: this turn's records. Install warms only the code that it runs. */
  transcript?(turn: RehearsedTurn): JsonObject[];
  /** Whether the config turns on our plugin from a marketplace. */
  hasOurPlugin?(config: JsonObject): boolean;
  /** Anything else that decides whether the host runs our hooks. */
  inspect?(inspection: Inspection): Finding[];
  /** For a host that cares where a hook stands in its list: someone else's has moved up because ours went. */
  onMoved?(hook: InstalledHook): Finding;
}
