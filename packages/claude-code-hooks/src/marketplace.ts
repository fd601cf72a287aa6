import { join } from 'node:path';
import {
  assertOursToFill,
  PLUGIN_MANIFEST,
  pluginHookPath,
  pluginServers,
  writeFiles,
  writePlugin,
} from '@hive-mind/installer';
import { host } from './host.js';
import { slashCommandFiles } from './slash-commands.js';

const ROOT = 'CLAUDE_PLUGIN_ROOT';
const CATALOGUE = '.claude-plugin/marketplace.json';

/** With `args` no shell is involved, so one entry serves every platform and every folder name. */
const hookEntry = (script: string) => ({
  ...host.format.entry,
  command: 'node',
  args: [pluginHookPath(ROOT), host.id, script],
});

/** Writes a marketplace that holds our one plugin. `dist` is this package, built. */
export function writeMarketplace(dist: string, folder: string): void {
  const { name, description, author } = PLUGIN_MANIFEST;
  const source = `./plugins/${name}`;
  assertOursToFill(folder, CATALOGUE);
  writeFiles(folder, {
    [CATALOGUE]: { name, description, owner: author, plugins: [{ name, description, source }] },
  });
  writePlugin(host, dist, join(folder, source), {
    '.claude-plugin/plugin.json': PLUGIN_MANIFEST,
    '.mcp.json': pluginServers(ROOT, host.id),
    'hooks/hooks.json': {
      hooks: Object.fromEntries(
        host.hooks.map(({ event, script, matcher }) => [event, [{ matcher, hooks: [hookEntry(script)] }]]),
      ),
    },
    ...slashCommandFiles(),
  });
}
