import { FEATURES } from '@hive-mind/cli';
import { UserError } from '@hive-mind/core';
import {
  confirmPurge,
  ensureCommands,
  hostsInUse,
  type InstallFlags,
  installedLine,
  installHost,
  onStep,
  purge,
  removeShims,
  requirePurgeIsSafe,
  type ScopeFlags,
  serverSnippet,
  type UninstallFlags,
  uninstalledLine,
  uninstallHost,
  verifyHost,
  verifyLines,
  withInstallFlags,
  withUninstallFlags,
} from '@hive-mind/installer';
import { command, dataFolder, report, tell, UsageError } from '@hive-mind/kit';
import { resolveDataDir } from '@hive-mind/shim-core/internal';
import type { Command } from 'commander';
import { forEachHost } from './each-host.js';
import { findHosts, HOSTS, hostsNamed } from './hosts.js';

/** For pasting by hand. The command that it names must exist, so that much is installed. */
function printSnippet(ids: string[], flags: InstallFlags): void {
  if (ids.length > 1) throw new UsageError('--print takes one host, or none.');
  const [host] = hostsNamed(ids);
  const dataDir = resolveDataDir();
  if (!flags.dryRun && ensureCommands(dataDir)) tell(`Copied the server to ${dataDir}.`);
  const snippet = serverSnippet(dataDir, host).trimEnd();
  report(flags, { snippet }, () => snippet);
}

async function install(ids: string[], flags: InstallFlags & { print?: boolean }): Promise<void> {
  if (flags.print) return printSnippet(ids, flags);
  const found = ids.length > 0 ? [] : await findHosts(flags);
  const hosts = ids.length > 0 ? hostsNamed(ids) : found.map(({ host }) => host);
  if (hosts.length === 0)
    throw new UserError(
      `No host was found. Name one to install anyway: ${HOSTS.map(({ id }) => id).join(', ')}.`,
    );
  const result = await forEachHost(hosts, (host) =>
    installHost(host, FEATURES, {
      ...flags,
      onStep,
      detection: found.find((entry) => entry.host === host)?.detection,
    }),
  );
  const lines = hosts.map((host, index) => {
    const outcome = result.hosts[index];
    return outcome?.ok ? installedLine(host, flags, outcome) : `${host.name} was left as it was.`;
  });
  report(flags, result, () => [...new Set(lines)]);
}

async function uninstall(ids: string[], flags: UninstallFlags): Promise<void> {
  const hosts = ids.length > 0 ? hostsNamed(ids) : hostsInUse(HOSTS, flags);
  const dataDir = resolveDataDir();
  if (flags.purge) await requirePurgeIsSafe(dataFolder(FEATURES));
  await confirmPurge(flags, dataDir);
  const isWhole = ids.length === 0 && !flags.here;
  if (isWhole) for (const said of FEATURES.flatMap((feature) => feature.stop?.(dataDir) ?? [])) tell(said);
  const result = await forEachHost(hosts, (host) =>
    uninstallHost(host, FEATURES, { ...flags, purge: false, onStep }),
  );
  if (isWhole) removeShims(dataDir).forEach(onStep);
  if (flags.purge && result.ok) purge(dataFolder(FEATURES)).forEach(onStep);
  report(flags, result, () =>
    result.ok ? uninstalledLine(flags, dataDir) : 'Something of ours is still installed.',
  );
}

async function verify(ids: string[], flags: ScopeFlags): Promise<void> {
  const hosts = ids.length > 0 ? hostsNamed(ids) : hostsInUse(HOSTS, flags);
  if (hosts.length === 0) throw new UserError('No host is set up. Run `hive-mind setup`.');
  const reports = [];
  for (const host of hosts) reports.push({ name: host.name, ...(await verifyHost(host, FEATURES, flags)) });
  const ok = reports.every((result) => result.ok);
  report(flags, { ok, hosts: reports }, (result) =>
    result.hosts.flatMap((entry) => [entry.name, ...verifyLines(entry)]),
  );
  if (!ok) process.exitCode = 1;
}

export function addHostCommands(program: Command): void {
  withInstallFlags(
    command(
      program,
      'install [host...]',
      'add the hooks and the MCP server to these hosts, or to all that are found',
    ),
  )
    .option('--print', "print the MCP server's entry for a client's config, and edit none")
    .action(install);
  withUninstallFlags(
    command(program, 'uninstall [host...]', 'remove all that install added from these hosts, or from all'),
  ).action(uninstall);
  command(program, 'verify [host...]', 'run the installed hooks; exits 1 if anything is broken')
    .alias('doctor')
    .action(verify);
}
