import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readIfExists } from '@hive-mind/shim-core/internal';
import type { DatabaseSyncInstance, SqliteModule } from '@photostructure/sqlite';
import { UserError } from './store-error.js';

/** Set by the build, which puts the prebuilt addons beside every bundle. */
declare const BUNDLED: true | undefined;

export type Database = DatabaseSyncInstance;

const MUSL_LOADER = `/lib/ld-musl-${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}.so.1`;

/** musl can be installed beside glibc, so what counts is which this process has loaded. `process.report` is too slow for a hook. */
function runsOnMusl(): boolean {
  return (
    existsSync(MUSL_LOADER) && !/\/libc(?:\.so\.6|-2\.\d+\.so)/.test(readIfExists('/proc/self/maps') ?? '')
  );
}

/** This machine's addon, relative to the folder that holds `prebuilds`. */
export function addonFile(): string {
  const libc = runsOnMusl() ? 'musl' : 'glibc';
  return join('prebuilds', `${process.platform}-${process.arch}`, `@photostructure+sqlite.${libc}.node`);
}

function whyNotLoaded(path: string, error: unknown): string {
  if (!existsSync(path))
    return `This package has no SQLite for ${process.platform}-${process.arch}, or has not been built.`;
  const said = error instanceof Error ? error.message : String(error);
  const needed = /version `((?:GLIBC|CXXABI)[\w.]+)' not found/.exec(said)?.[1];
  return needed
    ? `This system's libraries are too old for our SQLite: they lack ${needed}. It needs glibc 2.29 and the libstdc++ of GCC 9, as in Debian 11, Ubuntu 20.04 and RHEL 9.`
    : `SQLite could not be loaded: ${said}`;
}

let sqlite: SqliteModule | undefined;

/** `dlopen` takes 2 ms, where the package's own loader takes 6 to 20, and needs no `node_modules`. */
export function loadSqlite(): SqliteModule {
  if (sqlite) return sqlite;
  const root =
    typeof BUNDLED === 'undefined'
      ? dirname(require.resolve('@photostructure/sqlite/package.json'))
      : __dirname;
  const [addon, path] = [{ exports: {} }, join(root, addonFile())];
  try {
    process.dlopen(addon, path);
  } catch (error) {
    throw new UserError(whyNotLoaded(path, error));
  }
  sqlite = addon.exports as SqliteModule;
  return sqlite;
}

export function openDatabase(path: string, options: { readOnly: boolean; timeout: number }): Database {
  return new (loadSqlite().DatabaseSync)(path, options);
}
