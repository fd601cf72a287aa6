import {
  dataPath,
  isSettingName,
  listDir,
  namesProject,
  readSettingsFile,
  SettingsError,
} from '@hive-mind/shim-core/internal';
import { setAsideDir, waitingFiles } from '../ingest/spool-files.js';
import { installedHosts } from '../install-records.js';
import type { Memory } from '../memory.js';
import { type CommandOptions, catchUp, openMemory } from '../open-memory.js';
import { harvestedUpTo } from '../store/harvest-marks.js';
import { StoreError } from '../store/store-error.js';
import { type HookActivity, hookActivity } from './hook-logs.js';
import { isoTime, listProjects } from './listings.js';

export interface HostHealth extends HookActivity {
  host: string;
  last_capture?: string;
  harvested_up_to?: string;
}

export interface Health {
  data_dir: string;
  paused: boolean;
  frames: number;
  projects: number;
  spool: { waiting: number; waiting_since?: string; set_aside: number };
  hosts: HostHealth[];
  /** What keeps memory from working, each with how to mend it. */
  problems: string[];
  warnings: string[];
}

type Captures = Pick<HostHealth, 'last_capture' | 'harvested_up_to'>;

/** They keep logs too. */
const NOT_HOSTS = ['cli', 'sync', 'web'];

/** `status` must answer quickly even while something holds the lock. */
const STATUS_BUSY_MS = 1000;

/** Drains the spool, then reports on everything in the data folder. It works whatever is broken. */
export function checkHealth(dataDir: string, options: CommandOptions = {}): Health {
  const spool = { waiting: 0, set_aside: 0 };
  const health: Health = {
    data_dir: dataDir,
    paused: false,
    frames: 0,
    projects: 0,
    spool,
    hosts: [],
    problems: [],
    warnings: [],
  };
  const captures = new Map<string, Captures>();
  let memory: Memory | undefined;
  try {
    memory = openMemory(dataDir, { busyMs: STATUS_BUSY_MS, ...options });
    health.paused = memory.settings.paused;
    const unknown = Object.keys(readSettingsFile(dataDir)).filter((name) => !isSettingName(name));
    health.warnings.push(
      ...unknown.map((name) => `config.json has an unknown setting, "${name}", which does nothing.`),
    );
    const failure = catchUp(memory);
    if (failure) health.problems.push(failure.message);
    inspectStores(memory, health, captures);
  } catch (error) {
    if (!(error instanceof StoreError || error instanceof SettingsError)) throw error;
    if (!health.problems.includes(error.message)) health.problems.push(error.message);
  } finally {
    memory?.close();
  }
  inspectSpool(health);
  inspectHosts(health, captures);
  return health;
}

function inspectStores(memory: Memory, health: Health, captures: Map<string, Captures>): void {
  const projects = listProjects(memory);
  for (const name of Object.keys(memory.settings.project_hosts)) {
    if (projects.some(({ project, root }) => namesProject(name, { key: project, root }))) continue;
    health.warnings.push(
      `"project_hosts" limits "${name}", which is no project that has memory yet. Check its spelling.`,
    );
  }
  health.projects = new Set(projects.map(({ project }) => project)).size;
  health.frames = projects.reduce((sum, { frames }) => sum + frames, 0);
  for (const store of memory.existing()) {
    const latest = store.all<{ host: string; at: number }>(
      `SELECT host, max((SELECT max(created_at) FROM frames WHERE session = s.no)) AS at
       FROM sessions s WHERE id <> '' GROUP BY host HAVING at IS NOT NULL`,
    );
    for (const { host, at } of latest) {
      if (isoTime(at) < (captures.get(host)?.last_capture ?? '')) continue;
      const harvested = harvestedUpTo(memory, host);
      captures.set(host, {
        last_capture: isoTime(at),
        harvested_up_to: harvested ? isoTime(Math.ceil(harvested)) : undefined,
      });
    }
  }
}

function inspectSpool(health: Health): void {
  const waiting = waitingFiles(health.data_dir);
  const aside = setAsideDir(health.data_dir);
  const oldest = Number.parseInt(waiting[0] ?? '', 10);
  health.spool = {
    waiting: waiting.length,
    waiting_since: oldest ? isoTime(oldest) : undefined,
    set_aside: listDir(aside).length,
  };
  if (health.spool.set_aside > 0) {
    health.warnings.push(
      `${health.spool.set_aside} spool file(s) could not be read and are kept in ${aside}. \`harvest\` recovers their turns from the host's history; then delete them.`,
    );
  }
}

function inspectHosts(health: Health, captures: Map<string, Captures>): void {
  const dataDir = health.data_dir;
  const logged = listDir(dataPath(dataDir, 'logs')).map((name) => name.split('.')[0] ?? '');
  const names = new Set([...installedHosts(dataDir).map(({ name }) => name), ...captures.keys(), ...logged]);
  for (const name of NOT_HOSTS) names.delete(name);
  for (const host of [...names].sort()) {
    const activity = hookActivity(dataDir, host);
    health.hosts.push({ host, ...captures.get(host), ...activity });
    if (activity.no_node_since) {
      health.problems.push(
        `The hooks for ${host} have found no Node since ${activity.no_node_since}: the one used at install is gone, and the host's PATH has none. Run install again.`,
      );
    }
  }
}
