import type { Upkeep } from '@hive-mind/core';
import {
  type CommonOptions,
  command,
  confirm,
  createProgram,
  healthLines,
  report,
  runProgram,
  tell,
  UsageError,
} from '@hive-mind/kit';
import { installedCommand } from '@hive-mind/shim-core/internal';
import { type Command, Option } from 'commander';
import { type Finding, findingLine, type Report } from './findings.js';
import type { HookedHost, Host } from './host.js';
import type { Variant } from './host-description.js';
import { type InstallOptions, installHost } from './install.js';
import type { ScopeOptions } from './sites/installs.js';
import { dataDirFor, hostStatus } from './status.js';
import { uninstallHost } from './uninstall.js';
import { ALL_VARIANTS, VARIANTS, type VariantChoices, variantLine, variantsOf } from './variants.js';
import { verifyHost } from './verify.js';

export type InstallFlags = CommonOptions &
  VariantChoices &
  Pick<InstallOptions, 'dryRun' | 'force' | 'cliPath' | 'mcp' | 'instructions' | 'shims'>;
export type ScopeFlags = CommonOptions & Pick<ScopeOptions, 'here' | 'dataDir'>;
export type UninstallFlags = ScopeFlags & { purge?: boolean; yes?: boolean };

/** Steps are progress, so they go to stderr as they happen. */
export const onStep = (step: Finding): void => tell(findingLine(step));

export function withChoiceFlags(install: Command): Command {
  return install
    .option('--mcp', 'register the MCP server again, after --no-mcp')
    .option('--no-mcp', 'leave the MCP server out, now and in later installs')
    .option('--instructions', "add when to recall and save to the host's own instruction file")
    .option('--no-instructions', 'take those instructions out');
}

/** Every host takes them all, so that one line serves any. Its help lists those that it has. */
function withVariantFlags(install: Command, listed: Variant[]): Command {
  for (const variant of ALL_VARIANTS) {
    const { flag, name, help } = VARIANTS[variant];
    for (const option of [new Option(`--${flag}`, help), new Option(`--no-${flag}`, `turn the ${name} off`)])
      install.addOption(option.hideHelp(!listed.includes(variant)));
  }
  return install;
}

export function withInstallFlags(install: Command, variants = ALL_VARIANTS): Command {
  return withVariantFlags(withChoiceFlags(install), variants)
    .option('--shims', "make the host's plain command start it as a peer in tmux")
    .option('--no-shims', 'take that shim out')
    .option('--dry-run', 'say what would change, and change nothing')
    .option('--force', 'install although the host is too old or too new')
    .option('--cli-path <path>', 'have the hooks reach the store through this hive-mind-cli');
}

export function withUninstallFlags(uninstall: Command): Command {
  return uninstall
    .option('--here', "only from the config folder that this shell's variables lead to")
    .option('--purge', 'delete all memory too')
    .option('-y, --yes', 'do not ask before --purge');
}

/** Asked before anything is changed. */
export async function confirmPurge({ purge, yes }: UninstallFlags, dataDir: string): Promise<void> {
  if (!purge || yes || (await confirm(`Delete all memory in ${dataDir} for good?`))) return;
  throw new UsageError('Nothing was changed. --purge needs your confirmation, or --yes.');
}

export function installedLine(host: Host, { dryRun }: InstallFlags, { todo = [] }: Report): string {
  if (dryRun) return 'Nothing was changed.';
  if (host.kind === 'mcp')
    return `Restart ${host.name}, and its model can save and recall. What it recalls goes to ${host.provider}.`;
  const state =
    todo.length > 0
      ? `${host.name} needs one more step. ${todo.join(' ')}`
      : `New ${host.name} sessions will remember.`;
  return `${state} What is recalled goes, with your prompt, to ${host.provider}.`;
}

export function uninstalledLine({ purge }: UninstallFlags, dataDir: string): string {
  return purge ? 'Uninstalled.' : `Uninstalled. Your memory is still in ${dataDir}; --purge deletes it.`;
}

/** The checks are the result of `verify`, so they go to stdout. */
export const verifyLines = ({ steps }: Report): string[] => steps.map(findingLine);

/** The command that a host's package ships. */
export function runHostCommand(host: HookedHost, features: readonly Upkeep[]): Promise<void> {
  const program = createProgram(
    `${host.id}-hooks`,
    `Gives ${host.name} a memory that it shares with your other coding agents.`,
  );

  withInstallFlags(
    command(program, 'install', 'add the hooks and the MCP server, or upgrade them in place'),
    variantsOf(host),
  ).action(async (flags: InstallFlags) => {
    const result = await installHost(host, features, { ...flags, onStep });
    const next = `To import earlier sessions: ${installedCommand(dataDirFor(host))} harvest`;
    report(flags, result, () => [installedLine(host, flags, result), ...(flags.dryRun ? [] : [next])]);
  });

  withUninstallFlags(command(program, 'uninstall', 'remove all that install added')).action(
    async (flags: UninstallFlags) => {
      const dataDir = dataDirFor(host);
      await confirmPurge(flags, dataDir);
      const result = await uninstallHost(host, features, { ...flags, onStep });
      report(flags, result, () =>
        result.ok ? uninstalledLine(flags, dataDir) : 'Something of ours is still installed.',
      );
      if (!result.ok) process.exitCode = 1;
    },
  );

  command(program, 'verify', 'run the installed hooks; exits 1 if anything is broken').action(
    async (flags: ScopeFlags) => {
      const result = await verifyHost(host, features, flags);
      report(flags, result, verifyLines);
      if (!result.ok) process.exitCode = 1;
    },
  );

  command(program, 'status', 'show the latest message, the backlog and recent errors').action(
    async (flags: ScopeFlags) =>
      report(flags, await hostStatus(host, features, flags), (status) => [
        ...healthLines(status),
        ...status.configs.map((path) => `Installed in ${path}.`),
        ...status.variants.map(variantLine),
      ]),
  );

  host.addCommands?.(program, features);
  return runProgram(program);
}
