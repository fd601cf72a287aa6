import { existsSync } from 'node:fs';
import { readIfExists } from '@hive-mind/shim-core/internal';

/** For a host that reads one of several files: the one that we wrote to, else the first that exists, else `usual`. */
export function preferredPath(paths: string[], usual: string): string {
  const existing = paths.filter((path) => existsSync(path));
  const used = existing.find((path) => /hive-mind(?:-cli|:begin)/.test(readIfExists(path) ?? ''));
  return used ?? existing[0] ?? usual;
}
