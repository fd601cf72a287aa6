import { resolve } from 'node:path';
import {
  assertOursToFill,
  built,
  type HostDescription,
  PLUGIN_ICON,
  PLUGIN_MANIFEST,
  pluginHookPath,
  pluginServers,
  verifyLines,
  writePlugin,
} from '@hive-mind/installer';
import { type CommonOptions, command, report } from '@hive-mind/kit';
import { LEARN_COMMAND } from '@hive-mind/learn';
import type { Command } from 'commander';
import { MANIFEST, ROOT, validatePlugin } from './validate-plugin.js';

const SUBMISSION = [
  `To try it, copy the folder to ~/.cursor/plugins/local/${PLUGIN_MANIFEST.name} and restart Cursor.`,
  'To submit it, push the folder as a public git repository, and enter its URL at https://cursor.com/marketplace/publish.',
  "Cursor's staff review it by hand. Nothing has been sent anywhere.",
];

function writeCursorPlugin(host: HostDescription, folder: string): void {
  const hooks = host.hooks.map(({ event, script, matcher }) => [
    event,
    [{ ...host.format.entry, command: `node "${pluginHookPath(ROOT)}" ${host.id} ${script}`, matcher }],
  ]);
  assertOursToFill(folder, MANIFEST);
  writePlugin(host, built(), folder, {
    [MANIFEST]: { ...PLUGIN_MANIFEST, logo: PLUGIN_ICON, hooks: 'hooks/hooks.json', mcpServers: 'mcp.json' },
    'hooks/hooks.json': { ...host.format.required, hooks: Object.fromEntries(hooks) },
    'mcp.json': pluginServers(ROOT, host.id),
    'commands/learn.md': `---\nname: learn\ndescription: ${JSON.stringify(LEARN_COMMAND.description)}\n---\n\n${LEARN_COMMAND.prompt}\n`,
  });
}

export function addPublishCommand(program: Command, host: HostDescription): void {
  command(program, 'publish [folder]', "build and validate the plugin for Cursor's marketplace")
    .option('--check', 'only validate the folder, as it is')
    .action(async (given: string | undefined, options: CommonOptions & { check?: boolean }) => {
      const folder = resolve(given ?? 'hive-mind-cursor-plugin');
      if (!options.check) writeCursorPlugin(host, folder);
      const steps = await validatePlugin(host, folder);
      const result = { host: host.id, ok: steps.every(({ level }) => level !== 'problem'), folder, steps };
      report(options, result, () => [
        ...verifyLines(result),
        ...(result.ok ? [`The plugin is in ${folder}.`, ...SUBMISSION] : []),
      ]);
      if (!result.ok) process.exitCode = 1;
    });
}
