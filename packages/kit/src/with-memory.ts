import { catchUp, type Memory, openMemory, type Upkeep } from '@hive-mind/core';
import { type Project, resolveProject, USER } from '@hive-mind/shim-core/internal';
import { dataFolder } from './feature.js';
import { tell } from './terminal.js';

/** Opens memory for a command run in the project `here`. The spool is drained, unless nothing may be written. */
export async function withMemory<Result>(
  features: readonly Upkeep[],
  work: (memory: Memory, here: Project) => Result | Promise<Result>,
  { readOnly = false } = {},
): Promise<Result> {
  const memory = openMemory(dataFolder(features), USER, { notify: tell, readOnly });
  try {
    const here = resolveProject(process.cwd());
    const failure = readOnly ? undefined : catchUp(memory, here);
    // Any other failure stops the command too, and is reported then.
    if (failure && ['busy', 'unwritable', 'full'].includes(failure.problem)) {
      tell(`The latest turns are still in the spool: ${failure.message}`);
    }
    return await work(memory, here);
  } finally {
    memory.close();
  }
}
