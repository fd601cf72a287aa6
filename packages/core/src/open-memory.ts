import type { Project, Reader } from '@hive-mind/shim-core/internal';
import { areFactsCurrent, rebuildFacts } from './facts/record.js';
import { drain } from './ingest/drain.js';
import { installedHosts } from './install-records.js';
import { type DataFolder, Memory, type MemoryOptions } from './memory.js';
import { isIndexCurrent, rebuildIndex } from './search/term-index.js';
import { refileFormerKeys } from './store/former-keys.js';
import { MIGRATIONS } from './store/migrations/index.js';
import { adoptRemote } from './store/projects.js';
import type { Store } from './store/store.js';
import { StoreError } from './store/store-error.js';
import { backUpStore } from './upkeep/backups.js';

const COMMAND_BUSY_MS = 3000;

/** No timer can interrupt SQLite, so a hook waits only briefly for a lock. */
const HOOK_BUSY_MS = 250;

/** The one door to memory. For any reader but a hook, it is patient with locks and migrates an older store. */
export function openMemory(folder: DataFolder, reader: Reader, options: Partial<MemoryOptions> = {}): Memory {
  if (reader.kind === 'hook') return new Memory(folder, reader, { busyMs: HOOK_BUSY_MS, ...options });
  const { notify, migrations = MIGRATIONS } = options;
  const beforeMigrating = (store: Store) => {
    const backup = backUpStore(folder.dataDir, store);
    notify?.(`Migrating ${store.path}. A copy is at ${backup}.`);
    for (const { name } of installedHosts(folder.dataDir).filter(({ schema }) => schema < migrations.length))
      notify?.(`The hooks for ${name} will only spool until you run \`hive-mind upgrade\`.`);
  };
  return new Memory(folder, reader, { busyMs: COMMAND_BUSY_MS, ...options, beforeMigrating });
}

/** Brings the stores up to date before they are read. One that cannot be written may still be readable. */
export function catchUp(memory: Memory, here?: Project): StoreError | undefined {
  try {
    for (const store of memory.existing()) {
      if (!isIndexCurrent(store)) rebuildIndex(store);
      if (!areFactsCurrent(store)) rebuildFacts(store);
    }
    drain(memory);
    for (const store of memory.existing()) {
      refileFormerKeys(store);
      if (here) adoptRemote(store, here);
    }
    return undefined;
  } catch (error) {
    if (error instanceof StoreError) return error;
    throw error;
  }
}
