import { join } from 'node:path';
import { jsonDialect, type PluginHost } from '@hive-mind/installer';
import { type Env, readIfExists } from '@hive-mind/shim-core/internal';
import { nodeAt } from './config/json5-tree.js';
import { objections } from './config/objections.js';
import { pluginEntry } from './config/plugin-entry.js';
import { readConfig } from './config/read-config.js';
import { openClawPath, openClawStateDir } from './payloads.js';
import { PLUGIN_ID } from './plugin-api.js';
import { profile } from './profile.js';

const FILES = ['plugin.js', 'package.json', 'openclaw.plugin.json'];

const installed = (env: Env, file: string) => join(openClawStateDir(env), 'extensions', PLUGIN_ID, file);

const configPath = (env: Env) =>
  openClawPath(env.OPENCLAW_CONFIG_PATH?.trim() || join(openClawStateDir(env), 'openclaw.json'), env);

export const host: PluginHost = {
  kind: 'plugin',
  ...profile,
  provider: 'the model provider that OpenClaw is set to use',
  // Versions are dates, so a new "major" is only a new year.
  version: { programs: ['openclaw'], known: ['2026.9.6'] },
  home: openClawStateDir,
  files: (env) => Object.fromEntries(FILES.map((file) => [installed(env, file), file])),
  configs: (env) => [pluginEntry(configPath(env))],
  // Only for taking out the server that earlier versions registered.
  mcp: {
    paths: (env) => [configPath(env)],
    key: ['mcp', 'servers'],
    syntax: jsonDialect((text, file) => readConfig(file, text), nodeAt),
  },
  inspect(env) {
    const path = configPath(env);
    return objections(path, readConfig(path, readIfExists(path) ?? ''));
  },
  rehearsal: (env, built) => [process.execPath, join(built, 'rehearse.cjs'), installed(env, 'plugin.js')],
};
