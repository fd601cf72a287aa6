import { dataPath, listDir, parseObject, readIfExists } from '@hive-mind/shim-core/internal';

/** What install did to one config file, so that uninstall can undo exactly that. */
export interface ConfigRecord {
  /** The bytes to restore. Absent if we created the file, or if the user has changed it between installs. */
  backup?: string;
  /** The SHA-256 of the file as we left it. */
  written: string;
  /** The keys that we added, as paths. The empty path is the file itself. */
  created: string[][];
  /** The outermost folder that we made for the file. */
  createdDir?: string;
}

/** One of the config folders that a host was set up in. */
export interface ConfigFolder {
  /** What led there. `null` is a variable that was not set. */
  variables: Record<string, string | null>;
  /** Whether the user wants the MCP server there. */
  mcp: boolean;
}

/** One folder under `runtime/`: a host's hooks, or a command. */
export interface InstallRecord {
  name: string;
  version: string;
  /** The store format that this runtime can write. */
  schema: number;
  build: string;
  node: string;
  installed_at: string;
  cli_path?: string;
  /** Whether the user wants the MCP server in this host. */
  mcp?: boolean;
  /** The ways of installing that the user has turned on, such as `warm`. */
  variants?: string[];
  /** False once the user has refused the hook that a trigger would add. */
  rule_guard?: boolean;
  /** By path. Only a host has any, and it can have several config folders. */
  configs: Record<string, ConfigRecord>;
  /** Oldest first. Some may have been uninstalled since. */
  places?: ConfigFolder[];
}

export const installRecordPath = (dataDir: string, name: string): string =>
  dataPath(dataDir, 'runtime', name, 'install.json');

export function readInstallRecord(dataDir: string, name: string): InstallRecord | undefined {
  return parseObject(readIfExists(installRecordPath(dataDir, name)) ?? '') as InstallRecord | undefined;
}

export function installedHosts(dataDir: string): InstallRecord[] {
  return listDir(dataPath(dataDir, 'runtime'))
    .filter((name) => !name.startsWith('hive-mind'))
    .flatMap((name) => readInstallRecord(dataDir, name) ?? [])
    .filter((record) => Object.keys(record.configs).length > 0);
}
