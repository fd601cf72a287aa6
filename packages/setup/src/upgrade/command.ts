import { installedHosts, readInstallRecord, UserError } from '@hive-mind/core';
import {
  type Finding,
  findInstalls,
  type Install,
  isNewer,
  ok,
  refreshCommands,
  warning,
} from '@hive-mind/installer';
import { type CommonOptions, command, report, table, tell, VERSION } from '@hive-mind/kit';
import { dataPath, resolveDataDir } from '@hive-mind/shim-core/internal';
import type { Command } from 'commander';
import { HOSTS } from '../hosts.js';
import { type HostUpgrade, nameOf, skipped, skipRemoved, upgradeHost } from './hosts.js';
import { asProblem, shown } from './steps.js';
import { upgradeStores } from './stores.js';

interface UpgradeFlags extends CommonOptions {
  dryRun?: boolean;
  dataDir?: string;
}

interface FolderUpgrade {
  data_dir: string;
  ok: boolean;
  /** The version that its commands had. */
  from?: string;
  /** Two commits can have one version. */
  is_new_build?: boolean;
  /** About the stores and the commands. */
  steps: Finding[];
  hosts: HostUpgrade[];
}

const commandsIn = (dataDir: string) => readInstallRecord(dataDir, 'hive-mind-cli');

function upgradeCommands(dataDir: string, dryRun: boolean): Finding[] {
  if (!dryRun) refreshCommands(dataDir);
  const commands = `the commands in ${dataPath(dataDir, 'bin')}`;
  return shown(ok(`${dryRun ? 'Would bring' : 'Brought'} ${commands} to ${VERSION}.`));
}

/** What all the hosts of a data folder use. */
function upgradeShared(dataDir: string, dryRun: boolean): Finding[] {
  const commands = commandsIn(dataDir);
  if (commands && isNewer(commands))
    return shown(warning(`Kept the stores and the commands at ${commands.version}, which is newer.`));
  return [...upgradeStores(dataDir, dryRun), ...upgradeCommands(dataDir, dryRun)];
}

async function upgradeFolder(dataDir: string, installs: Install[], dryRun: boolean): Promise<FolderUpgrade> {
  tell(dataDir);
  // Read first: a host's config folders share one record.
  const records = installedHosts(dataDir);
  const { version: from, build } = commandsIn(dataDir) ?? {};
  let steps: Finding[];
  try {
    steps = records.length > 0 || from ? upgradeShared(dataDir, dryRun) : [];
  } catch (error) {
    // The old hooks go on working with the old store, and new ones would not.
    return { data_dir: dataDir, ok: false, from, steps: asProblem(error), hosts: records.map(skipped) };
  }
  const hosts: HostUpgrade[] = [];
  for (const install of installs) {
    const record = records.find(({ name }) => name === install.host.id);
    hosts.push(await upgradeHost(install, record, dryRun));
  }
  hosts.push(
    ...records.filter(({ name }) => !installs.some(({ host }) => host.id === name)).map(skipRemoved),
  );
  tell('');
  const isOk = steps.every(({ level }) => level !== 'problem') && hosts.every((host) => host.ok);
  return {
    data_dir: dataDir,
    ok: isOk,
    from,
    is_new_build: commandsIn(dataDir)?.build !== build,
    steps,
    hosts,
  };
}

function summaryLines(folders: FolderUpgrade[], { dryRun }: UpgradeFlags): string[] {
  const hosts = folders.flatMap((folder) => folder.hosts);
  const words = ({ outcome, from }: HostUpgrade) =>
    ({
      upgraded: `${from} to ${VERSION}`,
      refreshed: `${VERSION} again`,
      'kept-newer': `kept at ${from}`,
      skipped: 'skipped',
      failed: 'failed',
    })[outcome];
  const rows = table(hosts.map((host) => [nameOf(host.host), words(host), host.config ?? '']));
  if (dryRun) return [...rows, 'Nothing was changed.'];
  const isNewBuild = folders.some(({ is_new_build }) => is_new_build);
  const closing = [
    !isNewBuild &&
      [...folders, ...hosts].every(({ from = VERSION }) => from === VERSION) &&
      `${VERSION} was installed already. Upgrade downloads nothing: run it from a copy of the later version.`,
    (isNewBuild || hosts.some(({ outcome }) => outcome === 'upgraded')) &&
      'Hooks use the new version at once. Plugins, MCP servers and the console do after a restart.',
    folders.some((folder) => !folder.ok) &&
      'Not all was upgraded. Mend what is marked ✗, and run this again.',
  ];
  return [
    ...(rows.length > 0 ? rows : ['No host is set up.']),
    ...hosts.flatMap(({ todo = [] }) => todo.map((step) => `Left for you to do: ${step}`)),
    ...closing.filter((line) => line !== false),
  ];
}

async function upgrade(flags: UpgradeFlags): Promise<void> {
  const dryRun = flags.dryRun ?? false;
  const folders: FolderUpgrade[] = [];
  for (const [dataDir, found] of findInstalls(HOSTS)) {
    const installs = found.filter(({ isGone }) => !isGone);
    const isAskedFor = !flags.dataDir || dataDir === resolveDataDir();
    if (isAskedFor && (installs.length > 0 || commandsIn(dataDir)))
      folders.push(await upgradeFolder(dataDir, installs, dryRun));
  }
  if (folders.length === 0) throw new UserError('Nothing is installed. Run `hive-mind setup`.');
  const result = {
    ok: folders.every((folder) => folder.ok),
    version: VERSION,
    dry_run: dryRun,
    folders,
  };
  report(flags, result, () => summaryLines(folders, flags));
  if (!result.ok) process.exitCode = 1;
}

export function addUpgradeCommand(program: Command): void {
  command(program, 'upgrade', "bring every installed host, and the store, to this copy's version")
    .option('--dry-run', 'say what would change, and change nothing')
    .action(upgrade);
}
