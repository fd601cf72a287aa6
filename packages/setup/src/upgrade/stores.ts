import { FEATURES } from '@hive-mind/cli';
import { catchUp, type Memory, openMemory, StoreError } from '@hive-mind/core';
import { type Finding, ok, warning } from '@hive-mind/installer';
import { dataPath, USER } from '@hive-mind/shim-core/internal';
import { asProblem, shown } from './steps.js';

function usingMemory<Result>(dataDir: string, readOnly: boolean, work: (memory: Memory) => Result): Result {
  const memory = openMemory({ dataDir, features: FEATURES }, USER, { readOnly });
  try {
    return work(memory);
  } finally {
    memory.close();
  }
}

function isOutdated(memory: Memory, path: string): boolean {
  try {
    memory.existing([path]);
    return false;
  } catch (error) {
    if (error instanceof StoreError) return error.problem === 'outdated';
    throw error;
  }
}

/** Hooks never migrate or reindex, so both are done now. Throws, before any other is touched, if the global store fails. */
export function upgradeStores(dataDir: string, dryRun: boolean): Finding[] {
  const outdated = usingMemory(dataDir, true, (memory) =>
    memory.paths.filter((path) => isOutdated(memory, path)),
  );
  if (dryRun) return shown(...outdated.map((path) => ok(`Would back up ${path}, and migrate it.`)));
  return usingMemory(dataDir, false, (memory) => {
    const steps = outdated.flatMap((path) => {
      try {
        memory.writable(path);
        return shown(ok(`Migrated ${path}. A copy of it as it was is in ${dataPath(dataDir, 'backups')}.`));
      } catch (error) {
        if (path === memory.globalPath) throw error;
        return asProblem(error);
      }
    });
    const failure = catchUp(memory);
    const isNews = failure && !outdated.includes(failure.path);
    return isNews ? [...steps, ...shown(warning(failure.message))] : steps;
  });
}
