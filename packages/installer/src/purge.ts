import { rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  exportedFolders,
  installedHosts,
  openMemory,
  removeInstructionFiles,
  removeOwnWiki,
  StoreError,
  UserError,
} from '@hive-mind/core';
import { deleteMeshFiles } from '@hive-mind/mesh';
import {
  dataPath,
  ifExists,
  isSettingName,
  listDir,
  projectStorePath,
  readIfExists,
  readSettingsFile,
} from '@hive-mind/shim-core/internal';
import { removeSyncFiles, unsentForgotten } from '@hive-mind/sync';
import { removeConsole } from '@hive-mind/web';
import { type Finding, ok, warning } from './findings.js';

function removeIfEmpty(dir: string): void {
  if (listDir(dir).length === 0) ifExists(() => rmdirSync(dir));
}

/** Ask before anything is uninstalled. A purge deletes the only record of what the sync server is still to erase. */
export async function requireForgetsSent(dataDir: string): Promise<void> {
  const unsent = await unsentForgotten(dataDir).catch((error) =>
    // A store that cannot be read has nothing to send, and must not stand in the way of its own deletion.
    error instanceof StoreError && error.problem !== 'busy' ? 0 : Promise.reject(error),
  );
  if (unsent === 0) return;
  throw new UserError(
    `Nothing was changed. The sync server and your other machines still have ${unsent === 1 ? 'a memory' : `${unsent} memories`} that you forgot here, and after a purge nothing could tell them. Run \`hive-mind sync\` or \`hive-mind sync off\` first.`,
  );
}

/** Deletes everything of ours, and nothing that another program keeps in the same folder. */
export function purge(dataDir: string): Finding[] {
  const remaining = installedHosts(dataDir)
    .flatMap(({ configs }) => Object.keys(configs))
    .filter((path) => readIfExists(path)?.includes('hive-mind'));
  if (remaining.length > 0) {
    throw new UserError(
      `Memory was kept, since hooks in ${remaining.join(' and ')} still use it. Uninstall those first, with the same environment as when they were installed.`,
    );
  }

  removeConsole(dataDir);
  removeSyncFiles(dataDir);
  const findings: Finding[] = [];
  const memory = openMemory(dataDir, { readOnly: true });
  for (const path of memory.paths) {
    try {
      memory.existing([path]);
    } catch (error) {
      if (error instanceof StoreError && error.problem === 'foreign') {
        findings.push(warning(`Kept ${path}, which belongs to another program.`));
        continue;
      }
    }
    for (const folder of exportedFolders(() => memory.existing([path])[0]))
      findings.push(warning(`Kept ${folder}, which you exported.`));
    memory.close();
    removeOwnWiki(path);
    for (const suffix of ['', '-wal', '-shm']) rmSync(path + suffix, { force: true });
    if (path !== projectStorePath(dirname(dirname(path)))) continue;
    rmSync(join(dirname(path), '.gitignore'), { force: true });
    removeIfEmpty(dirname(path));
  }
  removeOurs(dataDir);
  return [...findings, ok(`Deleted all memory, settings and backups in ${dataDir}.`)];
}

/** The data folder can be any folder, and names such as `bin` and `logs` are common. So only what we name goes. */
function removeOurs(dataDir: string): void {
  // Every log of ours starts with a line that gives its name.
  const isOurLog = (name: string) =>
    /\.(?:errors\.json|no-node)$/.test(name) ||
    (name.endsWith('.log') &&
      readIfExists(dataPath(dataDir, 'logs', name))?.includes(`"name":"${name.split('.')[0]}"`));
  const owners = {
    spool: (name: string) => /^(?:\d{13}-|set-aside$)/.test(name),
    sessions: (name: string) => /^(?:\w{14}(?:\.activity)?\.jsonl|hermes)$/.test(name),
    logs: isOurLog,
    backups: (name: string) => /^\d{4}-\d\d-\d\dT[\d-]+Z\./.test(name),
    runtime: (name: string) => name.startsWith('hive-mind'),
    bin: (name: string) => name.startsWith('hive-mind'),
  };
  for (const entry of Object.keys(owners) as (keyof typeof owners)[]) {
    const dir = dataPath(dataDir, entry);
    for (const name of listDir(dir).filter(owners[entry]))
      rmSync(join(dir, name), { recursive: true, force: true });
    removeIfEmpty(dir);
  }
  if (Object.keys(readSettingsFile(dataDir)).every(isSettingName))
    rmSync(dataPath(dataDir, 'config'), { force: true });
  deleteMeshFiles(dataDir);
  removeInstructionFiles(dataDir);
  removeIfEmpty(dataDir);
}
