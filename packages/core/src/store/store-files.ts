import { existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { projectStorePath } from '@hive-mind/shim-core/internal';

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

export function deleteStore(path: string): void {
  deleteFormerSpare(path);
  for (const file of [path, `${path}-wal`, `${path}-shm`, sparePath(path)]) rmSync(file, { force: true });
}
