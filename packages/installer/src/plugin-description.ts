import type { Env } from '@hive-mind/shim-core/internal';
import type { Finding } from './findings.js';
import type { HookRole, HostBasics, RehearsedTurn } from './host-description.js';

/** A config file in which our plugin must be switched on. All three work on text, so that comments survive. */
export interface PluginConfig {
  path: string;
  has(text: string): boolean;
  /** `text` is empty if there is no file. Running it again changes nothing. Throws a `UserError` if it cannot. */
  add(text: string): string;
  /** For when the user has changed the file since; otherwise its original bytes are restored. */
  remove(text: string): string;
}

export interface PluginRehearsal extends RehearsedTurn {
  roles: HookRole[];
}

/** A host that loads our code into its own process. */
export interface PluginHost extends HostBasics {
  kind: 'plugin';
  /** The host's own folder, which shows that it is present. */
  home(env: Env): string;
  /**
   * Where each file of the plugin goes, and which of the built files in `plugins/<id>` it is.
   * Install puts the data folder after `DATA_DIR_MARK`, wherever a file has that as a whole string literal.
   */
  files(env: Env): Record<string, string>;
  configs?(env: Env): PluginConfig[];
  /** Runs once the install has been proved. */
  afterInstall?(env: Env, dataDir: string): void | Promise<void>;
  /** Anything else that decides whether the host runs our plugin. */
  inspect?(env: Env): Finding[];
  /**
   * A program that loads the installed plugin and plays the host. It reads a `PluginRehearsal` from stdin,
   * and prints `{ "context": "..." }`. `built` is the folder `plugins/<id>`.
   */
  rehearsal(env: Env, built: string): [program: string, ...args: string[]];
}
