import { requireRemovable, StoreError } from '@hive-mind/core';
import { count, type Feature } from '@hive-mind/kit';
import { addMeshCommands } from './commands/index.js';
import { databasePath, deleteMeshFiles } from './files.js';
import { forgetInMesh, redactMesh } from './forget.js';
import { hasDatabase, withDatabase } from './open-mesh.js';
import type { TerminalHost } from './terminals/host.js';

const STATUS_BUSY_MS = 1000;

export const meshFeature = (hosts: readonly TerminalHost[]): Feature => ({
  describeScrub(memory, selection) {
    const { erased } = forgetInMesh(memory, selection, { dryRun: true });
    return erased > 0 ? `${count(erased, 'record')} of the mesh` : undefined;
  },
  scrub: (memory, selection) => forgetInMesh(memory, selection).unscrubbed,
  redactAgain: redactMesh,
  beforePurge: async ({ dataDir }) => requireRemovable(databasePath(dataDir)),
  purge: deleteMeshFiles,
  check({ data_dir, warnings }) {
    try {
      if (hasDatabase(data_dir)) withDatabase(data_dir, () => {}, { busyMs: STATUS_BUSY_MS });
    } catch (error) {
      if (!(error instanceof StoreError)) throw error;
      warnings.push(error.message);
    }
  },
  addCommands: (program, features) => addMeshCommands(program, features, hosts),
  loadTools: async () => (await import('./tools.js')).meshTools(hosts),
});
