import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type PluginHost, preferredPath } from '@hive-mind/installer';
import { type Env, homeDir } from '@hive-mind/shim-core/internal';
import { profile } from './profile.js';

const home = (env: Env) => join(env.XDG_CONFIG_HOME || join(homeDir(env), '.config'), 'opencode');
const pluginPath = (env: Env) => join(home(env), 'plugins', 'hive-mind.js');

function configPath(env: Env): string {
  const usual = join(home(env), 'opencode.json');
  return preferredPath([`${usual}c`, usual], usual);
}

/** Without a file of its own it reads Claude Code's, which one that we made would hide. */
function instructionsPath(env: Env): string | undefined {
  const own = join(home(env), 'AGENTS.md');
  return existsSync(own) || !existsSync(join(homeDir(env), '.claude', 'CLAUDE.md')) ? own : undefined;
}

export const host: PluginHost = {
  kind: 'plugin',
  ...profile,
  provider: 'the model provider that OpenCode is set to use',
  version: { programs: ['opencode'], known: ['1.19.5'] },
  home,
  // It loads every script in that folder, so no config names it.
  files: (env) => ({ [pluginPath(env)]: 'plugin.js' }),
  rehearsal: (env, built) => [process.execPath, join(built, 'rehearse.cjs'), pluginPath(env)],
  mcp: {
    paths: (env) => [configPath(env)],
    key: ['mcp'],
    entry: ({ command, args }) => ({ type: 'local', command: [command, ...args] }),
  },
  instructionsPath,
  variants: { guardEdits: {}, failureHints: {} },
};
