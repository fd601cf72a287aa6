import { statSync } from 'node:fs';
import { diagnose } from '@hive-mind/core';
import { databasePath } from '@hive-mind/mesh';
import { dataPath, listDir, loadSettings, ownStorePath, shortHash } from '@hive-mind/shim-core/internal';
import { endpoint, limit, reader, withMemory } from './endpoint.js';
import { turnsPerDay } from './reads/activity.js';
import { hostsWaiting } from './reads/backlog.js';

/** A hook that ends a turn drains the spool at once, and should not find the console in its way. */
const SETTLED_MS = 500;

function hasSettled(dataDir: string): boolean {
  const newest = listDir(dataPath(dataDir, 'spool')).findLast((name) => name.endsWith('.json'));
  return Number.parseInt(newest ?? '', 10) < Date.now() - SETTLED_MS;
}

/** An empty WAL comes and goes with its readers. */
export function lastChange(path: string): string {
  const { size, mtimeMs } = statSync(path, { throwIfNoEntry: false }) ?? {};
  return size ? `${size} ${mtimeMs}` : '';
}

const stampOf = (paths: string[]) =>
  shortHash(...paths.flatMap((path) => [path, `${path}-wal`]).map(lastChange));

export const healthReads = {
  /** The page asks every second, so unless a prompt is waiting, it opens no database. */
  pulse: endpoint({}, (folder) => {
    const { dataDir } = folder;
    if (hasSettled(dataDir)) withMemory(folder, () => {});
    const stores = [dataPath(dataDir, 'store'), ...loadSettings(dataDir).own_store.map(ownStorePath)];
    return { memory: stampOf([...stores, databasePath(dataDir), dataPath(dataDir, 'config')]) };
  }),

  health: endpoint({}, (folder) => {
    const [health, waiting] = [diagnose(folder), hostsWaiting(folder.dataDir)];
    const hosts = health.hosts.map((own) => ({
      ...own,
      backlog: waiting.filter((host) => host === own.host).length,
    }));
    return { ...health, hosts };
  }),

  activity: reader({ days: limit(30, 366) }, (memory, { days }) => ({ days: turnsPerDay(memory, days) })),
};
