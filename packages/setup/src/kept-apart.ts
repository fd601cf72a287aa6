import { mergeLines, mergeProjects, warnOfCopies } from '@hive-mind/cli';
import { type Memory, UserError } from '@hive-mind/core';
import type { ImportSummary } from '@hive-mind/harvest';
import { confirm, tell } from '@hive-mind/kit';
import { isEarlierProject, type Project, resolveProject } from '@hive-mind/shim-core/internal';

/** Gives the key that it went to. A refusal must not cost the user the rest of set-up. */
function merge(memory: Memory, from: Project, into: Project): string | undefined {
  try {
    const merged = mergeProjects(memory, from, into);
    tell(mergeLines(merged).join('\n'));
    warnOfCopies(merged);
    return merged.into;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    tell(error.message);
    return undefined;
  }
}

/** Of history that names only a folder, the user alone knows if it is of the repository that is there now. Gives the summary as it then stands. */
export async function offerMerges(memory: Memory, summary: ImportSummary): Promise<ImportSummary> {
  const merged = new Map<string, string | undefined>();
  for (const { project: key, folder: root } of summary.kept_apart) {
    if (!isEarlierProject({ key, root })) continue;
    tell(`\nSome history was made in ${root} before the checkout that is there now.`);
    if (await confirm('Is it of that same repository, as when you have cloned it again?'))
      merged.set(key, merge(memory, { key, root }, resolveProject(root)));
  }
  return {
    ...summary,
    projects: [...new Set(summary.projects.map((project) => merged.get(project) ?? project))],
    kept_apart: summary.kept_apart.filter(({ project }) => !merged.get(project)),
  };
}
