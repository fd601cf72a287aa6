import { existsSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  deleteFile,
  ifExists,
  isHeldOpen,
  onceReleased,
  projectStorePath,
} from '@hive-mind/shim-core/internal';
import { StoreError } from './store-error.js';

const spareBeside = (path: string) => `${path}.spare`;

/** An isolated project's is in `.git`, which `git clean` does not touch. */
export function sparePath(path: string): string {
  const root = dirname(dirname(path));
  const isInRepository = projectStorePath(root) === path && existsSync(join(root, '.git', 'HEAD'));
  return isInRepository ? join(root, '.git', 'hive-mind.spare') : spareBeside(path);
}

/** A store whose file is gone can still be opened, with what its spare holds. */
export const storeExists = (path: string): boolean => existsSync(path) || existsSync(sparePath(path));

/** A project that was isolated before its `git init` had its spare beside the store. */
export function deleteFormerSpare(path: string): void {
  if (sparePath(path) !== spareBeside(path)) rmSync(spareBeside(path), { force: true });
}

const filesOf = (path: string) => [path, `${path}-wal`, `${path}-shm`, sparePath(path)];

/** Ask before the first step of removing a store, once our own connections to it are closed. */
export function requireRemovable(path: string): void {
  if (process.platform !== 'win32') return;
  for (const file of filesOf(path)) {
    try {
      // This changes nothing, and needs the same access as deleting does.
      ifExists(() => onceReleased(() => renameSync(file, file)));
    } catch (error) {
      throw isHeldOpen(error) ? new StoreError('held', file) : error;
    }
  }
}

export function deleteStore(path: string): void {
  deleteFormerSpare(path);
  for (const file of filesOf(path)) deleteFile(file);
}
