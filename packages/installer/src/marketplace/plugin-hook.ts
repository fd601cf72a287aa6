// What a marketplace plugin does before each hook. An install's own hooks never run any of it.
import { existsSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import {
  asArray,
  asRecord,
  dataPath,
  HOOK_LAUNCHER,
  makePrivateDir,
  quoteForShell,
  readIfExists,
  readPayload,
  resolveDataDir,
} from '@hive-mind/shim-core/internal';
import { dataDirOf, scriptOf } from '../runtime/hook-command.js';

/** The entry point is `bin/hive-mind-hook.cjs`, below the rest of the built code. */
const built = (file: string) => join(__dirname, '..', file);

function commandsIn(config: unknown): string[] {
  return Object.values(asRecord(asRecord(config).hooks))
    .flatMap(asArray)
    .flatMap((group) => [group, ...asArray(asRecord(group).hooks)])
    .map((entry) => String(asRecord(entry).command));
}

/** Entries alone prove nothing: settings are often synced to a machine that has no install. */
function hasWorkingInstall(host: string, config: unknown): boolean {
  const dataDir = dataDirOf(commandsIn(config).find((command) => scriptOf(command, host)) ?? '');
  if (!dataDir) return false;
  const launcher = dataPath(dataDir, 'bin', HOOK_LAUNCHER);
  return (
    existsSync(dataPath(dataDir, 'runtime', host, 'current')) &&
    existsSync(process.platform === 'win32' ? `${launcher}.cjs` : launcher)
  );
}

/** Injected memory and warnings name `bin/hive-mind-cli`. Unless an install has put it there, it leads to this plugin. */
function offerCommand(dataDir: string): void {
  const cli = built('hive-mind-cli.cjs');
  const [name, script] =
    process.platform === 'win32'
      ? ['hive-mind-cli.cjs', `require(${JSON.stringify(cli)});\n`]
      : ['hive-mind-cli', `#!/bin/sh\nexec node ${quoteForShell(cli)} "$@"\n`];
  const path = dataPath(dataDir, 'bin', name);
  if (existsSync(dataPath(dataDir, 'runtime', 'hive-mind-cli')) || readIfExists(path) === script) return;
  makePrivateDir(dirname(path));
  writeFileSync(path, script, { mode: 0o700 });
}

function quietly<Result>(step: () => Result): Result | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}

/**
 * Runs the hook that the command line names, unless an install will: the host starts both at once, and each would inject.
 * `readConfig` gives the host's own config, as the host would read it.
 */
export function runPluginHook(readConfig: () => unknown): void {
  const [host = '', script] = process.argv.slice(-2);
  if (!process.env.HIVE_MIND_REHEARSAL && quietly(() => hasWorkingInstall(host, readConfig()))) {
    // The payload is still read, or the host would be writing to a closed pipe.
    void readPayload().finally(() => process.exit(0));
    return;
  }
  // The hook itself reports a data folder that cannot be written.
  if (script === 'session-start') quietly(() => offerCommand(resolveDataDir()));
  createRequire(__filename)(built('boot.cjs'));
}
