import {
  keptByUser,
  type Memory,
  RARE_KIND,
  removeMany,
  scrubFeatures,
  storedRecords,
} from '@hive-mind/core';
import { type MemoryRecord, removeRulesFiles } from '@hive-mind/shim-core/internal';
import { rewind } from './jobs/leases.js';

/** The learned facts that the user has neither accepted nor pinned, in every project or in the one with that key. */
export function unaccepted(memory: Memory, project = ''): MemoryRecord[] {
  const isKept = keptByUser(memory);
  return memory
    .existing()
    .flatMap((store) => storedRecords(store, `WHERE ${RARE_KIND} = 'fact' AND ? IN ('', p.key)`, project))
    .filter((fact) => !isKept(fact));
}

/** Their sessions can be learned from again, by a better model perhaps. */
export function undo(memory: Memory, project = ''): number {
  const facts = unaccepted(memory, project);
  for (const store of memory.existing()) {
    store.transaction(() => {
      const held = facts
        .map(({ id }) => id)
        .filter((id) => store.value('SELECT 1 FROM frames WHERE id = ?', id));
      removeMany(memory, store, held, 'cleared');
      const learned = store.all<Pick<MemoryRecord, 'host' | 'session_id'>>(
        `SELECT s.host, s.id AS session_id FROM learning JOIN sessions s ON s.no = session JOIN projects p ON p.no = s.project
         WHERE ? IN ('', p.key)`,
        project,
      );
      rewind(store, [...learned, ...facts]);
    });
  }
  removeRulesFiles(memory.dataDir);
  scrubFeatures(memory);
  return facts.length;
}
