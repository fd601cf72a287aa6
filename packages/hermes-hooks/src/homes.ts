import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { type Env, expandHome, homeDir, listDir } from '@hive-mind/shim-core/internal';

/** The default profile's folder, which holds the others. `HERMES_HOME` may name either kind. */
export function hermesRoot(env: Env): string {
  if (env.HERMES_HOME) {
    const home = resolve(expandHome(env.HERMES_HOME, env));
    return basename(dirname(home)) === 'profiles' ? dirname(dirname(home)) : home;
  }
  return process.platform === 'win32'
    ? join(env.LOCALAPPDATA || join(homeDir(env), 'AppData', 'Local'), 'hermes')
    : join(homeDir(env), '.hermes');
}

/** Each profile is a whole home, with its own config, plugins, memories and history. */
export function hermesHomes(env: Env): string[] {
  const root = hermesRoot(env);
  const profiles = listDir(join(root, 'profiles')).map((name) => join(root, 'profiles', name));
  // The trailing dot exists only for a folder.
  return [root, ...profiles.filter((home) => !basename(home).startsWith('.') && existsSync(`${home}/.`))];
}

export const hermesDatabase = (home: string): string => join(home, 'state.db');
