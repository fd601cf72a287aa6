import type { Project } from '@hive-mind/shim-core/internal';
import { drain } from './ingest/drain.js';
import { installedHosts } from './install-records.js';
import { Memory, type MemoryOptions } from './memory.js';
import { isIndexCurrent, rebuildIndex } from './search/term-index.js';
import { MIGRATIONS } from './store/migrations/index.js';
import { adoptRemote } from './store/projects.js';
import { StoreError } from './store/store-error.js';
import { backUpStore } from './upkeep/backups.js';

const COMMAND_BUSY_MS = 3000;

export interface CommandOptions extends Partial<MemoryOptions> {
  /** For what the user should hear although the command goes on. */
  notify?(message: string): void;
}

/** Memory as a command uses it: patient with locks, and allowed to migrate. */
export function openMemory(dataDir: string, options: CommandOptions = {}): Memory {
  const { notify, migrations = MIGRATIONS } = options;
  return new Memory(dataDir, {
    busyMs: COMMAND_BUSY_MS,
    ...options,
    beforeMigrating(store) {
      const backup = backUpStore(dataDir, store);
      notify?.(`Migrating ${store.path}. A copy is at ${backup}.`);
      for (const { name } of installedHosts(dataDir).filter(({ schema }) => schema < migrations.length)) {
        notify?.(`The hooks for ${name} will only spool until you run \`hive-mind upgrade\`.`);
      }
    },
  });
}

/** Brings the stores up to date before they are read. One that cannot be written may still be readable. */
export function catchUp(memory: Memory, here?: Project): StoreError | undefined {
  try {
    for (const store of memory.existing()) if (!isIndexCurrent(store)) rebuildIndex(store);
    drain(memory);
    if (here) for (const store of memory.existing()) adoptRemote(store, here);
    return undefined;
  } catch (error) {
    if (error instanceof StoreError) return error;
    throw error;
  }
}
