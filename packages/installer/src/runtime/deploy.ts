import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import {
  addonFile,
  type InstallRecord,
  installRecordPath,
  loadSqlite,
  readInstallRecord,
  SCHEMA_VERSION,
} from '@hive-mind/core';
import { VERSION } from '@hive-mind/kit';
import { dataPath, listDir, PRIVATE_FILE_MODE, realPath } from '@hive-mind/shim-core/internal';
import semver from 'semver';
import { Changes } from '../changes.js';
import { sha256 } from '../config/text-file.js';
import type { HookedHost } from '../host.js';
import { allHooks } from '../variants.js';
import { commandLaunchers, hookLaunchers, POINTER_FILE } from './launchers.js';
import { removeBuilds } from './remove-builds.js';

export const PRIVATE_PROGRAM_MODE = 0o700;
const COMMANDS = ['hive-mind-cli', 'hive-mind'];

/** The built code that this installer came with, which lies beside its bundle. */
export const built = (...parts: string[]) => join(__dirname, ...parts);

const hookFiles = (host: string) =>
  listDir(built('hooks', host))
    .filter((name) => name.endsWith('.cjs'))
    .map((name) => join('hooks', host, name));

const filesBelow = (path: string): string[] =>
  statSync(built(path)).isFile()
    ? [path]
    : listDir(built(path)).flatMap((name) => filesBelow(join(path, name)));

export function saveRecord(changes: Changes, dataDir: string, record: InstallRecord): void {
  changes.write(
    installRecordPath(dataDir, record.name),
    `${JSON.stringify(record, null, 2)}\n`,
    PRIVATE_FILE_MODE,
  );
}

export const isNewer = ({ version }: InstallRecord): boolean => semver.gt(version, VERSION);

/** Homebrew and snap keep each version in a folder that an upgrade removes, and a link to the one in use. */
function lastingPath(node: string): string {
  const link = node
    .replace(/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/')
    .replace(/\/snap\/node\/\d+\//, '/snap/node/current/');
  return realPath(link) === node ? link : node;
}

interface Runtime {
  name: string;
  files: string[];
  launchers: Record<string, string>;
  cliPath?: string;
  promptScripts?: string[];
}

/** Copies a build beside the one in use, then switches to it with one rename. A newer one is kept. */
function deploy(
  changes: Changes,
  dataDir: string,
  { name, files, launchers, cliPath, promptScripts = [] }: Runtime,
): InstallRecord {
  const home = dataPath(dataDir, 'runtime', name);
  const installed = readInstallRecord(dataDir, name);
  const keepsNewer = installed && isNewer(installed) && existsSync(join(home, installed.build));

  let record: InstallRecord;
  if (keepsNewer) {
    record = { ...installed };
  } else {
    // A hook could not say why it fails to load.
    loadSqlite();
    const contents = new Map([...files, addonFile()].map((file) => [file, readFileSync(built(file))]));
    const build = `${VERSION}-${sha256(Buffer.concat([...contents.values()])).slice(0, 8)}`;
    for (const [file, content] of contents)
      changes.write(join(home, build, file), content, PRIVATE_FILE_MODE);
    // Whatever went wrong with the compiled code that hooks keep, installing again mends it.
    const compiled = join(home, build, 'hooks', name);
    for (const file of listDir(compiled).filter((entry) => !entry.endsWith('.cjs')))
      rmSync(join(compiled, file), { force: true });
    const since = installed?.installed_at ?? new Date().toISOString();
    record = {
      configs: {},
      ...installed,
      name,
      version: VERSION,
      schema: SCHEMA_VERSION,
      build,
      node: '',
      installed_at: since,
    };
  }
  for (const [file, script] of Object.entries(launchers)) {
    const path = dataPath(dataDir, 'bin', file);
    if (!(keepsNewer && existsSync(path))) changes.write(path, script, PRIVATE_PROGRAM_MODE);
  }

  record.node = lastingPath(process.execPath);
  record.cli_path = (cliPath ?? installed?.cli_path) || undefined;
  changes.write(
    join(home, POINTER_FILE),
    `${record.build}\n${record.node}\n${record.cli_path ?? ''}\n${promptScripts.join(' ')}\n`,
    PRIVATE_FILE_MODE,
  );
  saveRecord(changes, dataDir, record);
  if (record.build === installed?.build) return record;
  // A hook that is running now may still need the build that it started from.
  const kept = [record.build, installed?.build];
  const isOld = (entry: string) => /^\d/.test(entry) && !kept.includes(entry);
  // One that is still in use goes with the next upgrade.
  changes.afterSuccess(() => removeBuilds(home, listDir(home).filter(isOld)));
  return record;
}

function deployCommands(changes: Changes, dataDir: string): void {
  changes.makeDir(dataPath(dataDir, 'logs'));
  for (const name of COMMANDS.filter((command) => existsSync(built(`${command}.cjs`)))) {
    // `hive-mind` can install, so it takes along all that an install copies.
    const plugins = listDir(built('plugins')).flatMap((id) => filesBelow(join('plugins', id)));
    const payload = [
      'hive-mind-cli.cjs',
      'boot.cjs',
      ...listDir(built('hooks')).flatMap(hookFiles),
      ...plugins,
    ];
    const files = [
      `${name}.cjs`,
      'installs.cjs',
      'mcp-server.cjs',
      'postgres.cjs',
      'reader-thread.cjs',
      'web-server.cjs',
      ...(name === 'hive-mind' ? payload : []),
    ];
    deploy(changes, dataDir, { name, files, launchers: commandLaunchers(dataDir, name) });
  }
}

/** All of them, or none. */
export function refreshCommands(dataDir: string): void {
  const changes = new Changes();
  try {
    deployCommands(changes, dataDir);
    changes.commit();
  } catch (error) {
    changes.undo();
    throw error;
  }
}

/** Gives whether they had to be installed. */
export function ensureCommands(dataDir: string): boolean {
  if (readInstallRecord(dataDir, 'hive-mind-cli')) return false;
  refreshCommands(dataDir);
  return true;
}

/** For a host with no hooks, which runs on `hive-mind-cli`. Its own folder holds only its record. */
export function deployServer(changes: Changes, dataDir: string, host: string): InstallRecord {
  deployCommands(changes, dataDir);
  const cli = readInstallRecord(dataDir, 'hive-mind-cli') as InstallRecord;
  const earlier = readInstallRecord(dataDir, host);
  const { configs = {}, places, installed_at = new Date().toISOString() } = earlier ?? {};
  return { ...cli, name: host, configs, places, installed_at };
}

/** A host's hooks, and the commands that go with them, made independent of wherever this package is. */
export function deployRuntime(
  changes: Changes,
  dataDir: string,
  host: HookedHost,
  cliPath?: string,
): InstallRecord {
  deployCommands(changes, dataDir);
  const hooks = host.kind === 'plugin' ? [] : allHooks(host);
  return deploy(changes, dataDir, {
    name: host.id,
    files: ['boot.cjs', ...hookFiles(host.id)],
    launchers: hookLaunchers(dataDir),
    cliPath,
    promptScripts: hooks.flatMap(({ role, script }) => (role === 'prompt' ? script : [])),
  });
}
