// What can be told about each host from the data folder alone, by a reader that knows no host's config.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Health,
  type HostHealth,
  type InstallRecord,
  installedHosts,
  SCHEMA_VERSION,
  spoolDir,
  waitingFiles,
} from '@hive-mind/core';
import { asRecord, dataPath, parseObject, readIfExists } from '@hive-mind/shim-core/internal';

/** A spool can grow for months while its store is broken. */
const MAX_COUNTED_FILES = 2000;

export interface Fault {
  message: string;
  /** The command that mends it, or that finds out how. */
  command: string;
}

export interface HostCondition extends HostHealth {
  /** `tools`: it has the MCP server, and no hooks. */
  installed?: 'hooks' | 'tools';
  version?: string;
  /** Its messages that wait in the spool. */
  backlog: number;
  faults: Fault[];
}

function sourcesWaiting(dataDir: string): unknown[] {
  return waitingFiles(dataDir)
    .slice(0, MAX_COUNTED_FILES)
    .filter((name) => name.endsWith('.json'))
    .map((name) => asRecord(parseObject(readIfExists(join(spoolDir(dataDir), name)) ?? '')?.frame).source);
}

const hasHooks = (dataDir: string, { name }: InstallRecord) =>
  existsSync(dataPath(dataDir, 'runtime', name, 'current'));

function faultsOf(dataDir: string, health: HostHealth, record: InstallRecord): Fault[] {
  const { host, errors, no_node_since } = health;
  const configs = Object.keys(record.configs);
  const isHooked = hasHooks(dataDir, record);
  const mendedByInstall = [
    !configs.some((path) => readIfExists(path)?.includes('hive-mind')) &&
      `Our entries are gone from ${configs.join(' and ')}.`,
    isHooked &&
      !existsSync(dataPath(dataDir, 'runtime', host, record.build)) &&
      'Its runtime is gone, so the hooks do nothing.',
    isHooked && record.schema < SCHEMA_VERSION && 'Its hooks are older than the store, and only spool.',
    no_node_since && 'Its hooks can find no Node.',
  ];
  const faults = mendedByInstall.flatMap((message) =>
    message ? { message, command: `hive-mind install ${host}` } : [],
  );
  if (errors.length > 0)
    faults.push({ message: 'Its hooks have failed in the last day.', command: `hive-mind verify ${host}` });
  return faults;
}

export function hostConditions({ data_dir: dataDir, hosts }: Health): HostCondition[] {
  const records = installedHosts(dataDir);
  const waiting = sourcesWaiting(dataDir);
  return hosts.map((health) => {
    const record = records.find(({ name }) => name === health.host);
    return {
      ...health,
      installed: record && (hasHooks(dataDir, record) ? 'hooks' : 'tools'),
      version: record?.version,
      backlog: waiting.filter((source) => source === health.host).length,
      faults: record ? faultsOf(dataDir, health, record) : [],
    };
  });
}
