// The scripts in `bin/`. Each finds the current build of a runtime, and a Node to run it with.
import { NO_NODE_SUFFIX } from '@hive-mind/core';
import { HOOK_LAUNCHER, quoteForShell } from '@hive-mind/shim-core/internal';

/** Three lines: the build's folder, the Node used at install, and the `--cli-path` if there is one. */
export const POINTER_FILE = 'current';

/** Shell built-ins only: every process that this starts is time added to a prompt. */
function shellLauncher(dataDir: string, runtime: string, onNoNode: string, finish: string): string {
  return `#!/bin/sh
# Written by hive-mind's installer.
data=${quoteForShell(dataDir)}
{ IFS= read -r build; IFS= read -r node; IFS= read -r cli; } <"$data/runtime/${runtime}/${POINTER_FILE}" || exit
[ -x "$node" ] || node=$(command -v node) || { ${onNoNode}; }
[ -z "$NODE_OPTIONS" ] || export HIVE_MIND_NODE_OPTIONS="$NODE_OPTIONS"
unset NODE_OPTIONS
export HIVE_MIND_DATA_DIR="\${HIVE_MIND_DATA_DIR:-$data}"
runtime="$data/runtime/${runtime}/$build"
${finish}
`;
}

function nodeLauncher(runtime: string, finish: string): string {
  return `// Written by hive-mind's installer.
const { join } = require('node:path');
const data = join(__dirname, '..');
const home = join(data, 'runtime', ${runtime});
const [build, , cli] = require('node:fs').readFileSync(join(home, '${POINTER_FILE}'), 'utf8').split('\\n');
const runtime = join(home, build);
process.env.HIVE_MIND_DATA_DIR ||= data;
${finish}
`;
}

/** By file name. */
export function hookLaunchers(dataDir: string, platform = process.platform): Record<string, string> {
  if (platform === 'win32') {
    const finish = `process.env.HIVE_MIND_CLI = cli;\nrequire(join(runtime, 'boot.cjs'));`;
    return { [`${HOOK_LAUNCHER}.cjs`]: nodeLauncher('process.argv.at(-2)', finish) };
  }
  const onNoNode = `umask 077; trace="$data/logs/$1${NO_NODE_SUFFIX}"; [ -s "$trace" ] && ! [ "$data/logs/$1.log" -nt "$trace" ] || echo 'No Node was found.' >"$trace"; exit 0`;
  const finish = `# Loading extra certificates costs 50 ms, and a hook never uses the network.
unset NODE_EXTRA_CA_CERTS
export HIVE_MIND_CLI="$cli"
# Reseeding V8's hash tables takes 4 ms, and guards a server against floods of keys. A hook's input is capped.
# With room for all that it allocates, a hook never stops to collect garbage.
"$node" --no-rehash-snapshot --min-semi-space-size=8 "$runtime/boot.cjs" "$1" "$2"
# 9 is how a Node that does not know a flag would refuse it.
[ $? -ne 9 ] || exec "$node" "$runtime/boot.cjs" "$1" "$2"`;
  return { [HOOK_LAUNCHER]: shellLauncher(dataDir, '$1', onNoNode, finish) };
}

export function commandLaunchers(
  dataDir: string,
  name: string,
  platform = process.platform,
): Record<string, string> {
  if (platform === 'win32') {
    return {
      [`${name}.cjs`]: nodeLauncher(`'${name}'`, `require(join(runtime, '${name}.cjs'));`),
      [`${name}.cmd`]: `@node "%~dp0${name}.cjs" %*\r\n`,
    };
  }
  const onNoNode = `echo '${name}: Node 20 or later is needed, and none is on PATH.' >&2; exit 127`;
  return { [name]: shellLauncher(dataDir, name, onNoNode, `exec "$node" "$runtime/${name}.cjs" "$@"`) };
}
