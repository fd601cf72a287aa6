// Runs `tests/windows` on a Windows Node under Wine, with no network.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { bundleScripts } from './build/bundle.js';
import { which } from './testing/sandbox.js';

const NODE_VERSION = process.env.HIVE_MIND_WINDOWS_NODE ?? '22';
/** Outside the workspace, and kept between runs. */
const NODE_DIR = join(tmpdir(), `hive-mind-windows-node-${NODE_VERSION}-${process.getuid?.()}`);

/** Wine shows the root of the disk as Z:. */
const inWine = (path: string) => `Z:${path.replaceAll('/', '\\')}`;

/** vitest's native parts are this system's, so the tests are one script that uses Node's own runner. */
function bundleTests(folder: string): Promise<void> {
  return bundleScripts(
    folder,
    { tests: 'tests/windows/day.ts' },
    {
      esbuildPlugins: [
        {
          name: 'find-fixtures-through-wine',
          setup: (build) =>
            build.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
              loader: 'ts',
              contents: readFileSync(path, 'utf8').replaceAll(
                'import.meta.url',
                JSON.stringify(`file:///Z:${pathToFileURL(path).pathname}`),
              ),
            })),
        },
      ],
    },
  );
}

function runInWine(home: string, args: string[]): number | null {
  const env = {
    HOME: home,
    PATH: process.env.PATH,
    LANG: 'C.UTF-8',
    WINEPREFIX: join(home, 'prefix'),
    WINEPATH: inWine(NODE_DIR),
    WINEDEBUG: '-all',
    // Wine would offer to download .NET and a browser.
    WINEDLLOVERRIDES: 'mscoree,mshtml=',
  };
  // In a process namespace too, Wine's server and whatever a test leaves running end with the tests.
  const namespaces = ['--net', '--pid', '--fork', '--kill-child', '--mount-proc'];
  if (process.getuid?.() !== 0) namespaces.push('--map-root-user');
  // Node refuses the version of Windows that Wine claims by default, and cannot write to a Unix pipe.
  const inside = '{ wine winecfg -v win10 && wine "$@"; } </dev/null >"$HOME/output" 2>&1';
  return spawnSync('unshare', [...namespaces, 'sh', '-c', inside, 'sh', ...args], { env, stdio: 'inherit' })
    .status;
}

const lacking = ['wine', 'micromamba', 'unshare'].filter((program) => !which(program));
if (lacking.length > 0) {
  console.error(`These tests need Linux, with ${lacking.join(' and ')} on PATH.`);
  process.exit(1);
}

const node = join(NODE_DIR, 'node.exe');
if (!existsSync(node)) {
  const from = ['--platform', 'win-64', '--channel', 'conda-forge', '--no-deps', `nodejs=${NODE_VERSION}`];
  execFileSync('micromamba', ['create', '--quiet', '--yes', '--prefix', NODE_DIR, ...from], {
    stdio: 'inherit',
  });
}

const home = mkdtempSync(join(tmpdir(), 'hive-wine-'));
try {
  await bundleTests(home);
  const script = inWine(join(home, 'tests.cjs'));
  process.exitCode = runInWine(home, [node, '--test-reporter=spec', ...process.argv.slice(2), script]) ?? 1;
  console.log(readFileSync(join(home, 'output'), 'utf8'));
} finally {
  rmSync(home, { recursive: true, force: true });
}
