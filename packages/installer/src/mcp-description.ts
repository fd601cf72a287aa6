import type { Env, JsonObject } from '@hive-mind/shim-core/internal';
import type { Finding } from './findings.js';

/** A config language, edited as text so that comments and layout survive. The installer checks every result. */
export interface ConfigSyntax {
  /** Blank text is an empty config. Throws a `UserError` that names `file` and the line. */
  parse(text: string, file: string): JsonObject;
  /** `path` is not there yet. The keys above it are made as needed. */
  insert(text: string, path: string[], value: JsonObject): string;
  remove(text: string, path: string[]): string;
}

export interface ServerCommand {
  command: string;
  args: string[];
}

/** Where and how a host lists its MCP servers. */
export interface McpConfig {
  /** The server goes into each of these. */
  paths(env: Env): string[];
  /** The keys that lead to the servers, which are listed by name. */
  key: string[];
  /** Defaults to JSON, with comments allowed. */
  syntax?: ConfigSyntax;
  /** Defaults to `{ command, args }`. */
  entry?(server: ServerCommand): JsonObject;
  /** Anything to say about the servers in a file that has ours. */
  inspect?(servers: JsonObject, path: string): Finding[];
}

/** What any host can have, with hooks or without. */
export interface HostExtras {
  mcp: McpConfig;
  /** The user's own file of instructions, which the host reads in every project. */
  instructionsPath?(env: Env): string | undefined;
}

/** A host with no hooks that we can use. Its model decides when to save and to recall. */
export interface McpHost extends HostExtras {
  kind: 'mcp';
  id: string;
  name: string;
  /** Who receives the memory that this host recalls. */
  provider: string;
  /** The host's own folder, which shows that it is present. */
  home(env: Env): string;
}
