// The scripts in `bin/`. Each finds the current build of a runtime, and a Node to run it with.
import { NO_NODE_SUFFIX } from '@hive-mind/core';
import { HOOK_LAUNCHER, quoteForShell } from '@hive-mind/shim-core/internal';

/** A line each: the build's folder, the Node used at install, any `--cli-path`, and any scripts that run at a prompt. */
export const POINTER_FILE = 'current';

/** A desktop app's PATH has none of the folders that a shell's profile adds. */
const USUAL_NODES = [
  '/opt/homebrew/bin/node',
  '/usr/local/bin/node',
  '/usr/bin/node',
  '/opt/local/bin/node',
  '/snap/node/current/bin/node',
  '/home/linuxbrew/.linuxbrew/bin/node',
  '/opt/homebrew/opt/node@*/bin/node',
  '/usr/local/opt/node@*/bin/node',
  ...[
    '.nvm/versions/node/*',
    '.volta/tools/image/node/*',
    '.asdf/installs/nodejs/*',
    '.local/share/mise/installs/node/*',
    '.local/share/fnm/node-versions/*/installation',
    '"Library/Application Support"/fnm/node-versions/*/installation',
  ].map((folder) => `"$HOME"/${folder}/bin/node`),
];

/**
 * `find_node` leaves in `$node` the first Node that starts and is new enough. It never reads stdin, and never takes
 * a relative entry of PATH, which would name a file of the project that the host is in.
 */
const FIND_NODE = `starts() {
  [ -x "$node" ] || return
  case $("$node" --version) in v[2-9][0-9].* | v[1-9][0-9][0-9].*) ;; *) return 1 ;; esac
} </dev/null 2>/dev/null
find_node() {
  starts && return
  rest="$PATH:"
  while [ -n "$rest" ]; do
    node="\${rest%%:*}/node" rest="\${rest#*:}"
    case $node in /*) starts && return ;; esac
  done
  for node in ${USUAL_NODES.join(' ')}; do starts && return; done
  return 1
}`;

function shellLauncher(dataDir: string, runtime: string, finish: string): string {
  return `#!/bin/sh
# Written by hive-mind's installer.
data=${quoteForShell(dataDir)}
{ IFS= read -r build; IFS= read -r node; IFS= read -r cli && { read -r prompts || :; }; } <"$data/runtime/${runtime}/${POINTER_FILE}" || exit
${FIND_NODE}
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

/** By file name. Until Node fails, the shell uses only built-ins: every process is time added to a prompt. */
export function hookLaunchers(dataDir: string, platform = process.platform): Record<string, string> {
  if (platform === 'win32') {
    const finish = `process.env.HIVE_MIND_CLI = cli;\nrequire(join(runtime, 'boot.cjs'));`;
    return { [`${HOOK_LAUNCHER}.cjs`]: nodeLauncher('process.argv.at(-2)', finish) };
  }
  const finish = `# Loading extra certificates costs 50 ms, and a hook never uses the network.
unset NODE_EXTRA_CA_CERTS
export HIVE_MIND_CLI="$cli"
# With room for all that it allocates, a hook never stops to collect garbage.
# A prompt's hook is over before machine code would pay for its compiling.
case " $prompts " in
  *" $2 "*) tuning='--min-semi-space-size=4 --no-opt --no-sparkplug --regexp-tier-up-ticks=50' ;;
  *) tuning=--min-semi-space-size=8 ;;
esac
run() {
  # Reseeding V8's hash tables takes 4 ms, and guards a server against floods of keys. A hook's input is capped.
  "$node" --no-rehash-snapshot $tuning "$runtime/boot.cjs" "$1" "$2" && return
  # 9 is how a Node that does not know a flag would refuse it.
  [ $? -eq 9 ] && starts && "$node" "$runtime/boot.cjs" "$1" "$2"
}
[ -x "$node" ] && run "$1" "$2" && exit
# A Node that starts may have handled the turn before it failed. One that does not has left stdin unread.
starts && exit
find_node && { run "$1" "$2"; exit 0; }
umask 077
trace="$data/logs/$1${NO_NODE_SUFFIX}"
[ -s "$trace" ] && ! [ "$data/logs/$1.log" -nt "$trace" ] || echo 'No Node was found.' >"$trace"
exit 0`;
  return { [HOOK_LAUNCHER]: shellLauncher(dataDir, '$1', finish) };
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
  // Node is tried first, and then takes the shell's place, so that a host's signals reach the server that it started.
  const finish = `find_node || { echo '${name}: Node 20 or later is needed, and none was found that starts.' >&2; exit 127; }
exec "$node" "$runtime/${name}.cjs" "$@"`;
  return { [name]: shellLauncher(dataDir, name, finish) };
}
