import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { PluginHost } from '@hive-mind/installer';
import type { Env } from '@hive-mind/shim-core/internal';
import { piDir } from './history.js';
import { profile } from './profile.js';

const extensionPath = (env: Env) => join(piDir(env), 'extensions', 'hive-mind.js');

export const host: PluginHost = {
  kind: 'plugin',
  ...profile,
  provider: 'the model provider that pi is set to use',
  version: { programs: ['pi'], prints: /^\d/, known: ['1.11.0'] },
  home: piDir,
  // It loads every script in that folder, so no config names it.
  files: (env) => ({ [extensionPath(env)]: 'plugin.js' }),
  rehearsal: (env, built) => [process.execPath, join(built, 'rehearse.cjs'), extensionPath(env)],
  mcp: { paths: (env) => [join(piDir(env), 'mcp.json')], key: ['mcpServers'] },
  // It reads only the first of these, so one that we made must not hide the user's.
  instructionsPath(env) {
    const paths = ['AGENTS.md', 'CLAUDE.md'].map((name) => join(piDir(env), name));
    return paths.find(existsSync) ?? paths[0];
  },
  variants: { failureHints: {} },
};
