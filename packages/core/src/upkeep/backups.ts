import { writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { dataPath, makePrivateDir, PRIVATE_FILE_MODE } from '@hive-mind/shim-core/internal';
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
