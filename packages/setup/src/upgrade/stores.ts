import { FEATURES } from '@hive-mind/cli';
import { catchUp, type Memory, openMemory, redactAgain, StoreError } from '@hive-mind/core';
import { type Finding, ok, warning } from '@hive-mind/installer';
import { memories } from '@hive-mind/kit';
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

function redactionSteps(memory: Memory): Finding[] {
  const { redacted, unscrubbed } = redactAgain(memory);
  return shown(
    ...(redacted > 0
      ? [ok(`Took secrets that an earlier version missed out of ${memories(redacted)}.`)]
      : []),
    ...unscrubbed.map((path) =>
      warning(`This may still hold a secret that was taken out elsewhere: ${path}`),
    ),
  );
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
    if (!failure) steps.push(...redactionSteps(memory));
    const isNews = failure && !outdated.includes(failure.path);
    return isNews ? [...steps, ...shown(warning(failure.message))] : steps;
  });
}
