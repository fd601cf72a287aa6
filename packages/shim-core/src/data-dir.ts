import { join, resolve } from 'node:path';
import { accountHome } from './machine.js';

export type Env = Record<string, string | undefined>;

export function homeDir(env: Env = process.env): string {
  return (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || accountHome();
}

const HOME_NAMES = ['~', '$HOME', `$\{HOME}`, '%USERPROFILE%', '$env:USERPROFILE'];

export function expandHome(path: string, env: Env = process.env): string {
  const name = HOME_NAMES.find((home) => path.startsWith(home) && '/\\'.includes(path.charAt(home.length)));
  return name ? homeDir(env) + path.slice(name.length) : path;
}

export function resolveDataDir(env: Env = process.env): string {
  return resolve(expandHome(env.HIVE_MIND_DATA_DIR || '~/.hive-mind', env));
}

/** Everything of ours in the data folder. Other programs may keep files there too. */
const DATA_ENTRIES = {
  store: 'global.mind',
  mesh: 'mesh',
  sync: 'sync',
  learn: 'learn',
  web: 'web',
  config: 'config.json',
  configLock: 'config.lock',
  triggers: 'triggers.json',
  checkouts: 'checkouts',
  spool: 'spool',
  sessions: 'sessions',
  logs: 'logs',
  backups: 'backups',
  runtime: 'runtime',
  bin: 'bin',
  shims: 'shims',
} as const;

export function dataPath(dataDir: string, entry: keyof typeof DATA_ENTRIES, ...rest: string[]): string {
  return join(dataDir, DATA_ENTRIES[entry], ...rest);
}
