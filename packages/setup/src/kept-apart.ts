import { mergeProjects } from '@hive-mind/cli';
import type { Memory } from '@hive-mind/core';
import type { ImportSummary } from '@hive-mind/harvest';
import { confirm, tell } from '@hive-mind/kit';
import { resolveProject } from '@hive-mind/shim-core/internal';

/** History names only a folder, so only the user knows if it is of the repository that is there now. Gives what is then left apart. */
export async function offerMerges(memory: Memory, summary: ImportSummary): Promise<ImportSummary> {
  const merged = new Map<string, string>();
  for (const { project, folder } of summary.kept_apart) {
    const today = resolveProject(folder);
    tell(`\nThe history under ${project} was made in ${folder}, perhaps before ${today.key} was there.`);
    if (await confirm('Is it of that same repository, as when you have cloned it again?'))
      merged.set(project, mergeProjects(memory, { key: project }, today).into);
  }
  return {
    ...summary,
    projects: [...new Set(summary.projects.map((project) => merged.get(project) ?? project))],
    kept_apart: summary.kept_apart.filter(({ project }) => !merged.has(project)),
  };
}
