// Builds every package that is published. The private ones exist only as source, bundled into these.
import { cpSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import { bundleCommand, bundleHooks, bundleLibrary, bundlePlugin, bundleScripts, forHost } from './bundle.js';
import { buildConsole } from './console.js';
import { writeLicences } from './licences.js';
import { buildPluginParts } from './plugin-parts.js';

const SQLITE = 'packages/core/node_modules/@photostructure/sqlite';
const dist = (name: string) => `packages/${name}/dist`;
const copy = (from: string, to: string) =>
  cpSync(from, to, {
    recursive: true,
    dereference: true,
    filter: (path) => basename(path) !== '__pycache__',
  });

/** The CLI, the hooks' loader and SQLite: what every package that can install must carry. */
async function buildRuntime(): Promise<void> {
  await bundleCommand(dist('cli'), 'hive-mind-cli', 'packages/cli/src/main.ts');
  await bundleScripts(dist('cli'), {
    installs: 'packages/cli/src/entries/installs.ts',
    boot: 'packages/cli/src/boot.ts',
    'mcp-server': 'packages/cli/src/entries/mcp-server.ts',
    postgres: 'packages/sync/src/driver.ts',
    'reader-thread': 'packages/cli/src/entries/reader-thread.ts',
  });
  await buildConsole(dist('cli'));
  copy(`${SQLITE}/prebuilds`, `${dist('cli')}/prebuilds`);
  copy(`${SQLITE}/LICENSE`, `${dist('cli')}/prebuilds/LICENSE`);
  writeLicences(dist('cli'));
}

async function buildHost(name: string): Promise<void> {
  const [dir, id] = [`packages/${name}`, name.replace(/-hooks$/, '')];
  const hooks = readdirSync(`${dir}/src/hooks`).map((file) => [
    basename(file, '.ts'),
    `${dir}/src/hooks/${file}`,
  ]);
  copy(dist('cli'), dist(name));
  await bundleHooks(`${dist(name)}/hooks/${id}`, Object.fromEntries(hooks));
  // A plugin is written in TypeScript, or is a folder of files that starts a script of ours.
  if (existsSync(`${dir}/plugin`)) copy(`${dir}/plugin`, `${dist(name)}/plugins/${id}`);
  if (existsSync(`${dir}/src/plugin.ts`)) await bundlePlugin(`${dist(name)}/plugins/${id}`, `${dir}/src`);
  await bundleCommand(dist(name), name, 'packages/cli/src/entries/host-command.ts', forHost(id));
  const library = { index: 'packages/cli/src/entries/host-library.ts' };
  await bundleLibrary(dist(name), library, name === typed && !only, { ...forHost(id), format: 'esm' });
  if (existsSync(`${dir}/src/plugin-hook.ts`)) await buildPluginParts(dir);
  for (const part of ['hooks', 'plugins'].filter((folder) => existsSync(`${dist(name)}/${folder}`))) {
    copy(`${dist(name)}/${part}`, `${dist('setup')}/${part}`);
  }
}

const packages = readdirSync('packages');
// For a quicker build while working on one host: HIVE_MIND_BUILD_HOSTS=codex,cursor
const only = process.env.HIVE_MIND_BUILD_HOSTS?.split(',').map((id) => `${id}-hooks`);
const hosts = only ?? packages.filter((name) => name.endsWith('-hooks'));
// Every host's package exports the same names and types, and declaring them is the slowest step.
const [typed = '', ...others] = hosts;

for (const name of packages) rmSync(dist(name), { recursive: true, force: true });
await buildRuntime();
copy(dist('cli'), dist('setup'));
await Promise.all([
  bundleCommand(dist('setup'), 'hive-mind', 'packages/setup/src/main.ts'),
  bundleLibrary(
    dist('shim-core'),
    { index: 'packages/shim-core/src/index.ts', internal: 'packages/shim-core/src/internal.ts' },
    !only,
    { format: ['esm', 'cjs'] },
  ),
  ...hosts.map(buildHost),
]);
for (const name of only ? [] : others) copy(`${dist(typed)}/index.d.ts`, `${dist(name)}/index.d.ts`);
