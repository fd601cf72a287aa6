// The command lines in hosts' config. A host may tie its trust to them, so each host's must stay as it is.
import { dirname, resolve } from 'node:path';
import { dataPath, HOOK_LAUNCHER, quoteForShell } from '@hive-mind/shim-core/internal';

const AS_ONE_COMMAND = `/bin/sh -c '/bin/sh "$@" 2>/dev/null || true' sh`;

/**
 * It exits 0 even when the launcher is gone, since hosts read some failures as "block this prompt".
 * The Windows form reads the same in Git Bash, PowerShell and cmd, which share no way of quoting.
 */
export function hookCommand(
  dataDir: string,
  host: string,
  script: string,
  { platform = process.platform, takesHereDocument = false } = {},
): string {
  const launcher = dataPath(dataDir, 'bin', HOOK_LAUNCHER);
  if (platform === 'win32') {
    const escaped = `${launcher}.cjs`
      .replaceAll('\\', '/')
      .replace(/[^\w ./:-]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
    return `node -e "try{require('${escaped}')}catch{}" ${host} ${script}`;
  }
  // Some hosts expand `$NAME` before the shell sees it, quoted or not. `$''NAME` gets past them.
  const quoted = quoteForShell(launcher).replaceAll('$', () => "$''");
  // A here-document belongs to the last command of a line, so there must be only one.
  if (takesHereDocument) return `${AS_ONE_COMMAND} ${quoted} ${host} ${script}`;
  return `/bin/sh ${quoted} ${host} ${script} 2>/dev/null || true`;
}

export const dropsHereDocument = (command: string): boolean => command.endsWith('|| true');

/** Where `sleep` is missing or takes no fractions, the command starts at once. Windows's shells share no way to wait. */
export const delayed = (command: string, platform = process.platform): string =>
  platform === 'win32' ? command : `sleep 0.05 2>/dev/null; ${command}`;

/** The script that a command runs, if the command is one of ours for this host. */
export function scriptOf(command: string, host: string): string | undefined {
  return new RegExp(`/bin/${HOOK_LAUNCHER}\\S* ${host} ([\\w-]+)`).exec(command)?.[1];
}

/** The data folder that a command of ours was installed for. */
export function dataDirOf(command: string): string | undefined {
  const posix = new RegExp(`^(?:sleep [^;]*; )?/bin/sh (.*/${HOOK_LAUNCHER}'?) `).exec(
    command.replace(AS_ONE_COMMAND, '/bin/sh'),
  )?.[1];
  const windows = /require\('(.*)'\)/.exec(command)?.[1];
  const launcher =
    posix?.replace(/'\\''|'/g, (quote) => (quote === "'" ? '' : "'")) ??
    (windows && JSON.parse(`"${windows}"`));
  return launcher && resolve(dirname(launcher), '..');
}
