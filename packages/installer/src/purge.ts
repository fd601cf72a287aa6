import { rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  type DataFolder,
  deleteStore,
  installedHosts,
  openMemory,
  releaseStore,
  removeInstructionFiles,
  requireRemovable,
  StoreError,
  settingsOf,
  UserError,
} from '@hive-mind/core';
import {
  dataPath,
  ifExists,
  listDir,
  onceReleased,
  projectStorePath,
  readIfExists,
  readSettingsFile,
  USER,
} from '@hive-mind/shim-core/internal';
import { type Finding, ok, warning } from './findings.js';
import { removeBuilds } from './runtime/remove-builds.js';

function removeIfEmpty(dir: string): void {
  if (listDir(dir).length === 0) ifExists(() => rmdirSync(dir));
}

/** Ask before anything is uninstalled. */
export async function requirePurgeIsSafe(folder: DataFolder): Promise<void> {
  const memory = openMemory(folder, USER, { readOnly: true });
  let paths: string[];
  try {
    for (const feature of folder.features) await feature.beforePurge?.(memory);
    paths = memory.paths;
  } finally {
    memory.close();
  }
  for (const path of paths) requireRemovable(path);
}

/** Deletes everything of ours, and nothing that another program keeps in the same folder. */
export function purge(folder: DataFolder): Finding[] {
  const { dataDir, features } = folder;
  const remaining = installedHosts(dataDir)
    .flatMap(({ configs }) => Object.keys(configs))
    .filter((path) => readIfExists(path)?.includes('hive-mind'));
  if (remaining.length > 0) {
    throw new UserError(
      `Memory was kept, since hooks in ${remaining.join(' and ')} still use it. Uninstall those first.`,
    );
  }

  // First, so that no process of a feature's is left to write the rest again.
  for (const feature of features) feature.purge?.(dataDir);
  const findings: Finding[] = [];
  const memory = openMemory(folder, USER, { readOnly: true });
  for (const path of memory.paths) {
    try {
      memory.existing([path]);
    } catch (error) {
      if (error instanceof StoreError && error.problem === 'foreign') {
        findings.push(warning(`Kept ${path}, which belongs to another program.`));
        continue;
      }
    }
    for (const kept of releaseStore(memory, path))
      findings.push(warning(`Kept ${kept}, which you exported.`));
    deleteStore(path);
    if (path !== projectStorePath(dirname(dirname(path)))) continue;
    rmSync(join(dirname(path), '.gitignore'), { force: true });
    removeIfEmpty(dirname(path));
  }
  memory.close();
  const runtimes = dataPath(dataDir, 'runtime');
  for (const name of listDir(runtimes).filter((entry) => entry.startsWith('hive-mind')))
    findings.push(...removeBuilds(join(runtimes, name)));
  removeIfEmpty(runtimes);
  removeOurs(folder);
  return [...findings, ok(`Deleted all memory, settings and backups in ${dataDir}.`)];
}

/** The data folder can be any folder, and names such as `bin` and `logs` are common. So only what we name goes. */
function removeOurs({ dataDir, features }: DataFolder): void {
  // Every log of ours starts with a line that gives its name.
  const isOurLog = (name: string) =>
    /\.(?:errors\.json|no-node|checking)$/.test(name) ||
    (name.endsWith('.log') &&
      readIfExists(dataPath(dataDir, 'logs', name))?.includes(`"name":"${name.split('.')[0]}"`));
  const owners = {
    spool: (name: string) => /^(?:\d{13}-|set-aside$)/.test(name),
    sessions: (name: string) => /^\w{14}(?:\.activity|\.private)?\.jsonl$/.test(name),
    checkouts: (name: string) => /^\w{14}\.json$/.test(name),
    logs: isOurLog,
    backups: (name: string) => /^\d{4}-\d\d-\d\dT[\d-]+Z\./.test(name),
    bin: (name: string) => name.startsWith('hive-mind'),
  };
  for (const entry of Object.keys(owners) as (keyof typeof owners)[]) {
    const dir = dataPath(dataDir, entry);
    for (const name of listDir(dir).filter(owners[entry]))
      onceReleased(() => rmSync(join(dir, name), { recursive: true, force: true }));
    removeIfEmpty(dir);
  }
  if (Object.keys(readSettingsFile(dataDir)).every((name) => Object.hasOwn(settingsOf(features), name)))
    rmSync(dataPath(dataDir, 'config'), { force: true });
  rmSync(dataPath(dataDir, 'configLock'), { force: true });
  removeInstructionFiles(dataDir);
  removeIfEmpty(dataDir);
}
