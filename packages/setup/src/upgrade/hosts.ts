import { FEATURES } from '@hive-mind/cli';
import { type InstallRecord, readInstallRecord } from '@hive-mind/core';
import {
  type Finding,
  type Install,
  installHost,
  isNewer,
  onStep,
  ourHooks,
  type Report,
  warning,
  withdrawRefusedServer,
} from '@hive-mind/installer';
import { tell, VERSION } from '@hive-mind/kit';
import { readIfExists } from '@hive-mind/shim-core/internal';
import { HOSTS } from '../hosts.js';
import { asProblem, shown } from './steps.js';

/** `refreshed` is an install of this same version, made again. With `--dry-run`, these say what would happen. */
type Outcome = 'upgraded' | 'refreshed' | 'kept-newer' | 'skipped' | 'failed';

export interface HostUpgrade extends Report {
  config?: string;
  from?: string;
  outcome: Outcome;
}

export const nameOf = (id: string) => HOSTS.find((host) => host.id === id)?.name ?? id;

/** The file in which the user has taken our hooks out, or turned our plugin off. */
function whereTurnedOff({ host, env, dataDir, site }: Install): string | undefined {
  const first = site?.edits[0];
  if (host.kind === 'mcp' || !first) return undefined;
  if (host.kind !== 'plugin') return ourHooks(host, first.file.text).length > 0 ? undefined : first.file.path;
  if (!first.hasOurs) return first.file.path;
  const edited = readInstallRecord(dataDir, host.id)?.configs ?? {};
  return host.configs?.(env).find(({ path, has }) => edited[path] && !has(readIfExists(path) ?? ''))?.path;
}

export async function upgradeHost(
  install: Install,
  record: InstallRecord | undefined,
  dryRun: boolean,
): Promise<HostUpgrade> {
  const { host, env, folder, config } = install;
  tell(`\n${host.name}`);
  const from = record?.version;
  const leftAlone = (outcome: Outcome, steps: Finding[]) => {
    return { host: host.id, config, from, outcome, ok: outcome !== 'failed', steps };
  };
  // Settings are often synced to a machine that has no install.
  if (!record) {
    const mend = `\`hive-mind install ${host.id}\` makes one.`;
    return leftAlone('skipped', shown(warning(`${config} names an install that is not there. ${mend}`)));
  }
  // Install would keep the newer code too, but put this version's entries in the config.
  if (isNewer(record)) return leftAlone('kept-newer', shown(warning(`Kept ${from}, which is newer.`)));
  try {
    const turnedOffIn = whereTurnedOff(install);
    if (turnedOffIn) {
      const mend = `\`hive-mind install ${host.id}\` upgrades it, and turns it on again.`;
      const note = warning(`hive-mind has been turned off in ${turnedOffIn}. ${mend}`);
      return leftAlone('skipped', shown(note, ...(dryRun ? [] : withdrawRefusedServer(host, env))));
    }
    // Our code runs in this host already, so a version of it that we do not know is no reason to leave ours old.
    const result = await installHost(host, FEATURES, { env, mcp: folder?.mcp, dryRun, force: true, onStep });
    if (record.cli_path)
      result.steps.push(...shown(warning(`The hooks use ${record.cli_path}, which is yours to upgrade.`)));
    return { ...result, config, from, outcome: from === VERSION ? 'refreshed' : 'upgraded' };
  } catch (error) {
    return leftAlone('failed', asProblem(error));
  }
}

export function skipped({ name, version }: InstallRecord): HostUpgrade {
  return { host: name, from: version, outcome: 'skipped', ok: true, steps: [] };
}

/** For a record whose host has nothing of ours. What the user has taken out stays out. */
export function skipRemoved(record: InstallRecord): HostUpgrade {
  const { name } = record;
  tell(`\n${nameOf(name)}`);
  const reason = HOSTS.some(({ id }) => id === name)
    ? `Its config has nothing of ours any more. \`hive-mind install ${name}\` puts it back.`
    : 'This version does not know that host.';
  return { ...skipped(record), steps: shown(warning(reason)) };
}
