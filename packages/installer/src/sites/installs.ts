// Finds where hosts are set up on this machine, whatever the variables of the shell that asks.
import { type ConfigFolder, readInstallRecord } from '@hive-mind/core';
import { isExpected } from '@hive-mind/kit';
import { type Env, resolveDataDir } from '@hive-mind/shim-core/internal';
import type { Host } from '../host.js';
import { envAt } from './config-folder.js';
import { type HostOptions, readSite } from './read-site.js';
import { isInstalled, type Site } from './site.js';

/** A host in one of its config folders. */
export interface Install {
  host: Host;
  dataDir: string;
  /** Leads to that config folder, and to the data folder. */
  env: Env;
  /** What install recorded of it. */
  folder?: ConfigFolder;
  /** None if its files cannot be read. */
  site?: Site;
  /** The first of those files. */
  config?: string;
  /** It was recorded, and nothing of ours is there any more. */
  isGone?: boolean;
}

/** A config that cannot be read is taken to be for `recordedIn`, so that its failure is reported. */
function installAt(host: Host, env: Env, folder?: ConfigFolder, recordedIn?: string): Install[] {
  const install = (dataDir: string) => ({
    host,
    dataDir,
    env: { ...env, HIVE_MIND_DATA_DIR: dataDir },
    folder,
  });
  try {
    const site = readSite(host, env);
    const config = site.edits[0]?.file.path;
    if (isInstalled(site)) return [{ ...install(site.dataDir), site, config }];
    return recordedIn ? [{ ...install(recordedIn), site, config, isGone: true }] : [];
  } catch (error) {
    if (!isExpected(error)) throw error;
    return recordedIn ? [install(recordedIn)] : [];
  }
}

const filesOf = ({ edits, clearPaths }: Site) =>
  [...new Set([...edits.map(({ file }) => file.path), ...clearPaths])].sort().join('\n');

/** Two sets of variables can lead to the same files. */
const isFirstOfItsFolder = ({ host, site }: Install, index: number, all: Install[]) =>
  !site ||
  index ===
    all.findIndex((other) => other.host === host && other.site && filesOf(other.site) === filesOf(site));

/** By data folder. The configs that this shell sees name data folders, and the records in those name more configs. */
export function findInstalls(hosts: readonly Host[], env: Env = process.env): Map<string, Install[]> {
  // With no data folder named, each install tells its own.
  const unsteered = { ...env, HIVE_MIND_DATA_DIR: undefined };
  const inSight = hosts.flatMap((host) => installAt(host, unsteered));
  const dataDirs = new Set([
    resolveDataDir(env),
    resolveDataDir(unsteered),
    ...inSight.map(({ dataDir }) => dataDir),
  ]);
  const recorded: Install[] = [];
  for (const dir of dataDirs) {
    for (const host of hosts) {
      for (const folder of readInstallRecord(dir, host.id)?.places ?? [])
        recorded.push(...installAt(host, envAt(folder, unsteered), folder, dir));
    }
    for (const { dataDir } of recorded) dataDirs.add(dataDir);
  }
  // The last install in a folder made the choices that hold there.
  const installs = [...recorded.reverse(), ...inSight].filter(isFirstOfItsFolder);
  const inOrder = hosts.flatMap((host) => installs.filter((install) => install.host === host).reverse());
  return new Map([...dataDirs].map((dir) => [dir, inOrder.filter(({ dataDir }) => dataDir === dir)]));
}

export interface ScopeOptions extends HostOptions {
  /** Only the config folder that `env` leads to. */
  here?: boolean;
  /** Only the installs for the data folder that `env` names. It is set by --data-dir. */
  dataDir?: string;
}

export function installsOf(host: Host, { env = process.env, here, dataDir }: ScopeOptions = {}): Install[] {
  if (here) return [];
  const found = findInstalls([host], env);
  return dataDir ? (found.get(resolveDataDir(env)) ?? []) : [...found.values()].flat();
}

/** One install to check. Its findings begin with `label`, since a command that mends it needs the same variables. */
export interface Checked {
  env: Env;
  label: string;
}

/** What the user has taken out is missed only if nothing else is left. */
export function installsToCheck(host: Host, options: ScopeOptions = {}): Checked[] {
  const { env = process.env } = options;
  const all = installsOf(host, options);
  const live = all.filter(({ isGone }) => !isGone);
  const checked = (live.length > 0 ? live : all).map((install) => {
    const differences = Object.entries(install.folder?.variables ?? {})
      .filter(([name, value]) => (value || '') !== (env[name] || ''))
      .map(([name, value]) => (value ? `${name}=${value}` : `${name} unset`));
    return { env: install.env, label: differences.length > 0 ? `With ${differences.join(' and ')}: ` : '' };
  });
  return checked.length > 0 ? checked : [{ env, label: '' }];
}
