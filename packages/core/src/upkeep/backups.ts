import { writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { dataPath, listDir, makePrivateDir, PRIVATE_FILE_MODE } from '@hive-mind/shim-core/internal';
import type { Memory } from '../memory.js';
import { emptyIndex } from '../search/term-index.js';
import { openForWriting } from '../store/open-store.js';
import type { Store } from '../store/store.js';

export const DAMAGED_MARK = 'damaged';

/** A new name in `backups/`, such as `2026-01-31T09-30-00-000Z.global.mind`. */
export function backupPath(dataDir: string, ...labels: string[]): string {
  makePrivateDir(dataPath(dataDir, 'backups'));
  return dataPath(dataDir, 'backups', [new Date().toISOString().replace(/[:.]/g, '-'), ...labels].join('.'));
}

export function backUpStore(dataDir: string, store: Store): string {
  const path = backupPath(dataDir, basename(store.path));
  writeFileSync(path, '', { mode: PRIVATE_FILE_MODE });
  store.run('VACUUM INTO ?', path);
  return path;
}

/** A backup stays in the format that it was made in, so its index is left for whoever restores it to rebuild. */
function scrubBackup(backup: Store, erase: (backup: Store) => boolean): string[] {
  const hasChanged = backup.transaction(() => {
    if (!erase(backup)) return false;
    emptyIndex(backup);
    return true;
  });
  return hasChanged ? backup.rewrite() : backup.emptyWal();
}

/** `erase` gives whether it took any text out. This gives the files that may still hold some. */
export function scrubBackups({ dataDir, options }: Memory, erase: (backup: Store) => boolean): string[] {
  return listDir(dataPath(dataDir, 'backups'))
    .filter((name) => /\.mind(?:-wal)?$/.test(name))
    .flatMap((name) => {
      const path = dataPath(dataDir, 'backups', name);
      // Text can sit where a damaged database no longer knows about it.
      if (name.includes(DAMAGED_MARK) || name.endsWith('-wal')) return [path];
      let backup: Store | undefined;
      try {
        backup = openForWriting(path, { busyMs: options.busyMs, anyFormat: true });
        return scrubBackup(backup, erase);
      } catch {
        return [path];
      } finally {
        backup?.close();
      }
    });
}
