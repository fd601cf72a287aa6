// A submodule, a folder of a jj repository and a remote under an ssh alias may each have memory under a key of its own.
import { existsSync } from 'node:fs';
import { join, sep } from 'node:path';
import { type Project, partAt, resolveProject, withoutAlias } from '@hive-mind/shim-core/internal';
import { allProjectRows, filedKey, type ProjectRow, refile } from './projects.js';
import type { Store } from './store.js';

/** The project that a row's folder is a part of, if the row was filed under that part. */
function wholeOf({ key, root = '' }: Project): Project | undefined {
  const part = partAt(root);
  return part?.root === root && part.key === withoutAlias(key) ? resolveProject(root) : undefined;
}

const hasParts = (checkout: string) =>
  ['.gitmodules', '.jj'].some((name) => existsSync(join(checkout, name)));

/** The rows that are filed under a project's submodules and folders. */
export function rowsOfParts(store: Store, { key, root, checkout }: Project): ProjectRow[] {
  const tops = [...new Set([root, checkout])].flatMap((top) => (top && hasParts(top) ? top + sep : []));
  if (tops.length === 0) return [];
  return allProjectRows(store).filter(
    (row) =>
      row.key !== key && tops.some((top) => `${row.root}${sep}`.startsWith(top)) && wholeOf(row)?.key === key,
  );
}

/** A submodule's rows keep their key, since the clones of its own repository share them. */
export function refileFormerKeys(store: Store): void {
  for (const row of allProjectRows(store)) {
    const key = (row.key === row.root && wholeOf(row)?.key) || withoutAlias(row.key);
    if (key !== row.key) refile(store, [row.no], filedKey(store, { key }));
  }
}
