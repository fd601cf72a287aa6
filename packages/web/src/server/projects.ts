import { findProject, type Memory, StoreError, UserError } from '@hive-mind/core';
import { listMeshProjects } from '@hive-mind/mesh';
import type { Project } from '@hive-mind/shim-core/internal';
import { Gone } from './endpoint.js';

/** A broken mesh must not take the other views with it. */
export function meshProjects(dataDir: string, options?: { withPanes: boolean }): Project[] {
  try {
    return listMeshProjects(dataDir, options);
  } catch (error) {
    if (error instanceof StoreError) return [];
    throw error;
  }
}

/** A project can have peers before it has any memory. */
export function projectNamed(memory: Memory, key: string): Project {
  try {
    return findProject(memory, key);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const known = meshProjects(memory.dataDir).find((project) => project.key === key);
    if (known) return known;
    throw new Gone('Nothing is stored for this project. Talk to an agent in it, or choose another project.');
  }
}
