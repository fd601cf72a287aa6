import { linkedKeys, listProjects, type Memory, type ProjectSummary } from '@hive-mind/core';
import { mergedKeys } from '@hive-mind/shim-core/internal';

export interface ProjectOverview extends ProjectSummary {
  isolated: boolean;
  links: string[];
  /** The keys that were merged into it. */
  merged: string[];
}

/** A project has a line for each store that holds some of it. */
export function describeProjects(memory: Memory): ProjectOverview[] {
  const { settings, globalPath } = memory;
  return listProjects(memory).map((summary) => ({
    ...summary,
    isolated: summary.store !== globalPath,
    links: linkedKeys(settings, summary.project),
    merged: mergedKeys(settings, summary.project).slice(1),
  }));
}
