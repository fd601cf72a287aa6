// What the plugins for hosts' marketplaces have in common. Each carries all of its code, and needs only Node.
import { cpSync, existsSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '@hive-mind/core';
import { VERSION } from '@hive-mind/kit';
import {
  HOOK_LAUNCHER,
  listDir,
  MCP_SERVER_NAME,
  parseObject,
  readIfExists,
} from '@hive-mind/shim-core/internal';
import type { HostDescription } from '../host-description.js';

/** The fields that every host's manifest takes. */
export const PLUGIN_MANIFEST = {
  name: 'hive-mind',
  version: VERSION,
  description: 'One local memory for all of your coding agents. No account, API key or daemon.',
  author: { name: 'The hive-mind authors' },
  license: 'Apache-2.0',
  keywords: ['memory', 'context', 'local'],
};

export const PLUGIN_ICON = 'assets/icon.png';
export const PLUGIN_ICON_PIXELS = 512;

/** `root` is the variable that the host replaces with the plugin's folder. */
export const pluginHookPath = (root: string): string => `\${${root}}/runtime/bin/${HOOK_LAUNCHER}.cjs`;

export function pluginServers(root: string, host: string): object {
  const args = [`\${${root}}/runtime/hive-mind-cli.cjs`, 'mcp', 'start', '--tools', 'core', '--host', host];
  return { mcpServers: { [MCP_SERVER_NAME]: { command: 'node', args } } };
}

/** By path. An object is written as JSON. */
export type PluginFiles = Record<string, string | object>;

export function writeFiles(folder: string, files: PluginFiles): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    const text = typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`;
    writeFileSync(join(folder, path), text);
  }
}

/** A build goes into a new folder, a repository with nothing in it yet, or over an earlier build. */
export function assertOursToFill(folder: string, manifest: string): void {
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false)
    throw new UserError(`${folder} is not a folder.`);
  const isEarlierBuild =
    parseObject(readIfExists(join(folder, manifest))?.trimStart() ?? '')?.name === PLUGIN_MANIFEST.name;
  if (!isEarlierBuild && listDir(folder).some((name) => !['.git', '.DS_Store'].includes(name)))
    throw new UserError(`${folder} holds other files, so nothing was written. Name a new or empty folder.`);
}

const readme = ({ name, provider }: HostDescription) => `# hive-mind for ${name}

${PLUGIN_MANIFEST.description}

Each prompt and reply is stored in \`~/.hive-mind\`, with secrets removed. A new session is briefed on the project, and a
prompt is given the earlier turns that bear on it. What is recalled goes, with your prompt, to ${provider}.

It needs Node 20 or later on PATH. After the first session, \`~/.hive-mind/bin/hive-mind-cli help\` lists the commands
that search, pause and forget.
`;

/** Without a filter, Node 22 copies by native code that on Windows garbles a path with an accent. */
const copy = (from: string, to: string) => cpSync(from, to, { recursive: true, filter: () => true });

/** `dist` is the host's built package. */
export function writePlugin(host: HostDescription, dist: string, folder: string, files: PluginFiles): void {
  if (!existsSync(join(dist, 'icon.png'))) throw new UserError(`${dist} has not been built.`);
  // Only scripts: the compiled code that hooks keep beside them is this machine's.
  const scriptsIn = (dir: string) =>
    listDir(join(dist, dir))
      .filter((name) => name.endsWith('.cjs') && name !== `${host.id}-hooks.cjs`)
      .map((name) => join(dir, name));

  rmSync(join(folder, 'runtime'), { recursive: true, force: true });
  for (const path of ['prebuilds', ...['.', 'bin', join('hooks', host.id)].flatMap(scriptsIn)])
    copy(join(dist, path), join(folder, 'runtime', path));
  copy(join(dist, 'icon.png'), join(folder, PLUGIN_ICON));
  for (const name of ['LICENSE', 'THIRD-PARTY-LICENSES']) copy(join(dist, name), join(folder, name));
  writeFiles(folder, { 'README.md': readme(host), '.gitignore': '*.cache\n', ...files });
}
