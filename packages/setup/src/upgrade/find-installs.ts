// Finds what is installed on this machine, whatever the variables of the shell that asks.

import { readInstallRecord } from '@hive-mind/core';
import { envAt, type Host, isInstalled, ourHooks, readSite } from '@hive-mind/installer';
import { isExpected } from '@hive-mind/kit';
import { type Env, readIfExists, resolveDataDir } from '@hive-mind/shim-core/internal';
import { HOSTS } from '../hosts.js';

/** A host in one of its config folders. */
export interface Install {
  host: Host;
  dataDir: string;
  /** Leads to that config folder, and to the data folder. */
  env: Env;
  mcp?: boolean;
  /** The first of its files there. None if they cannot be read. */
  config?: string;
  /** The file in which the user has taken our hooks out, or turned our plugin off. */
  turnedOffIn?: string;
}

/** With no data folder named, each install tells its own. */
const unsteered = (): Env => ({ ...process.env, HIVE_MIND_DATA_DIR: undefined });

function whereTurnedOff(host: Host, { env, dataDir, edits: [first] }: ReturnType<typeof readSite>) {
  if (host.kind === 'mcp' || !first) return undefined;
  if (host.kind !== 'plugin') return ourHooks(host, first.file.text).length > 0 ? undefined : first.file.path;
  if (!first.hasOurs) return first.file.path;
  const edited = readInstallRecord(dataDir, host.id)?.configs ?? {};
  return host.configs?.(env).find(({ path, has }) => edited[path] && !has(readIfExists(path) ?? ''))?.path;
}

/** A config that cannot be read is taken to be for `recordedIn`, so that its failure is reported. */
function installAt(host: Host, env: Env, mcp?: boolean, recordedIn?: string): Install[] {
  const install = (dataDir: string) => ({ host, dataDir, env: { ...env, HIVE_MIND_DATA_DIR: dataDir }, mcp });
  try {
    const site = readSite(host, env);
    if (!isInstalled(site)) return [];
    return [
      { ...install(site.dataDir), config: site.edits[0]?.file.path, turnedOffIn: whereTurnedOff(host, site) },
    ];
  } catch (error) {
    if (!isExpected(error)) throw error;
    return recordedIn ? [install(recordedIn)] : [];
  }
}

function recordedInstalls(host: Host, dataDir: string): Install[] {
  const { places = [] } = readInstallRecord(dataDir, host.id) ?? {};
  return places.flatMap((place) => installAt(host, envAt(place, unsteered()), place.mcp, dataDir));
}

/** Two sets of variables can lead to one config folder. */
const isFirstOfItsFolder = ({ host, config }: Install, index: number, all: Install[]) =>
  index === all.findIndex((other) => other.host === host && other.config === config);

/** By data folder. The configs that this shell sees name data folders, and the records in those name more configs. */
export function findInstalls(): Map<string, Install[]> {
  const inSight = HOSTS.flatMap((host) => installAt(host, unsteered()));
  const dataDirs = new Set([
    resolveDataDir(),
    resolveDataDir(unsteered()),
    ...inSight.map(({ dataDir }) => dataDir),
  ]);
  const recorded: Install[] = [];
  for (const dir of dataDirs) {
    recorded.push(...HOSTS.flatMap((host) => recordedInstalls(host, dir)));
    for (const { dataDir } of recorded) dataDirs.add(dataDir);
  }
  // The last install in a folder made the choices that hold there.
  const installs = [...recorded.reverse(), ...inSight].filter(isFirstOfItsFolder);
  const inOrder = HOSTS.flatMap((host) => installs.filter((install) => install.host === host).reverse());
  return new Map([...dataDirs].map((dir) => [dir, inOrder.filter(({ dataDir }) => dataDir === dir)]));
}
