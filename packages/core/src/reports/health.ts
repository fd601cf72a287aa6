import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  dataPath,
  errorCode,
  listDir,
  namesProject,
  ownStorePath,
  type Project,
  readSettingsFile,
  SettingsError,
  UNFINISHED_SUFFIX,
  USER,
} from '@hive-mind/shim-core/internal';
import { setAsideDir, spoolDir, waitingFiles } from '../ingest/spool-files.js';
import { installedHosts } from '../install-records.js';
import type { DataFolder, Memory, MemoryOptions } from '../memory.js';
import { catchUp, openMemory } from '../open-memory.js';
import { earlierSelves, mergeAdvice } from '../projects/earlier-selves.js';
import { lossOf } from '../store/loss.js';
import { StoreError } from '../store/store-error.js';
import { storeExists } from '../store/store-files.js';
import { settingsOf } from '../upkeep/features.js';
import type { Health } from './health-report.js';
import { hookActivity } from './hook-logs.js';
import { isoTime, listProjects } from './listings.js';

/** `status` must answer quickly even while something holds the lock. */
const STATUS_BUSY_MS = 1000;

const PROBE_BYTES = 8192;

const SWITCHES = { capture: 'no turn is kept', inject: 'agents are told nothing' };

interface HealthOptions extends Partial<MemoryOptions> {
  /** The project that the user is in. */
  here?: Project;
}

/** Drains the spool, then reports on everything in the data folder. It works whatever is broken. */
export function checkHealth(folder: DataFolder, { here, ...options }: HealthOptions = {}): Health {
  const { dataDir, features } = folder;
  const spool = { waiting: 0, set_aside: 0 };
  const health: Health = {
    data_dir: dataDir,
    paused: false,
    frames: null,
    projects: null,
    spool,
    hosts: [],
    problems: [],
    warnings: [],
  };
  const captures = new Map<string, string>();
  let memory: Memory | undefined;
  let isReadable = false;
  try {
    memory = openMemory(folder, USER, { busyMs: STATUS_BUSY_MS, ...options });
    health.paused = memory.settings.paused;
    for (const [setting, effect] of Object.entries(SWITCHES))
      if (!memory.settings[setting as keyof typeof SWITCHES])
        health.warnings.push(
          `"${setting}" is off, so ${effect}. \`hive-mind config set ${setting} true\` turns it on.`,
        );
    const unknown = Object.keys(readSettingsFile(dataDir)).filter(
      (name) => !Object.hasOwn(settingsOf(features), name),
    );
    health.warnings.push(
      ...unknown.map((name) => `config.json has an unknown setting, "${name}", which does nothing.`),
    );
    const failure = catchUp(memory);
    if (failure) health.problems.push(failure.message);
    inspectStores(memory, health, captures);
    if (here) health.warnings.push(...earlierSelves(memory, here).map(mergeAdvice));
    isReadable = true;
  } catch (error) {
    if (!(error instanceof StoreError || error instanceof SettingsError)) throw error;
    if (!health.problems.includes(error.message)) health.problems.push(error.message);
  }
  try {
    inspectFolder(health);
    inspectSpool(health);
    inspectHosts(folder, health, captures);
    for (const feature of features) feature.check?.(health, isReadable ? memory : undefined);
  } finally {
    memory?.close();
  }
  return health;
}

/** The one diagnosis behind `status` and the console. `verify` makes the same checks, and runs the hooks too. */
export function diagnose(folder: DataFolder, options?: HealthOptions): Health {
  const health = checkHealth(folder, options);
  for (const feature of folder.features) feature.checkHosts?.(health);
  return health;
}

function inspectStores(memory: Memory, health: Health, captures: Map<string, string>): void {
  const named = memory.settings.own_store.map(ownStorePath);
  for (const path of memory.registered().filter((each) => named.includes(each) && !storeExists(each)))
    health.problems.push(
      `${path} is gone, and that project's memory with it. Bring it back, or run \`project isolate\` there to begin again.`,
    );
  health.problems.push(...memory.existing().flatMap((store) => lossOf(store) ?? []));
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
      if (isoTime(at) > (captures.get(host) ?? '')) captures.set(host, isoTime(at));
    }
  }
}

/** A hook that cannot write can leave no word of it, so this tries. */
function inspectFolder({ data_dir, problems }: Health): void {
  for (const dir of [data_dir, spoolDir(data_dir), dataPath(data_dir, 'sessions')].filter(existsSync)) {
    const probe = join(dir, `${Date.now()}-${process.pid}${UNFINISHED_SUFFIX}`);
    try {
      writeFileSync(probe, Buffer.alloc(PROBE_BYTES));
    } catch (error) {
      const cause = ['ENOSPC', 'EDQUOT'].includes(errorCode(error) ?? '')
        ? 'is on a full disk'
        : 'is read-only';
      problems.push(`${dir} ${cause}, so nothing is being captured. Mend that, and then run \`harvest\`.`);
      return;
    } finally {
      if (existsSync(probe)) rmSync(probe);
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

function inspectHosts(
  { dataDir, features }: DataFolder,
  health: Health,
  captures: Map<string, string>,
): void {
  const logged = listDir(dataPath(dataDir, 'logs')).map((name) => name.split('.')[0] ?? '');
  const names = new Set([...installedHosts(dataDir).map(({ name }) => name), ...captures.keys(), ...logged]);
  // Commands and features keep logs too.
  for (const { log } of [{ log: 'cli' }, ...features]) if (log) names.delete(log);
  for (const host of [...names].sort()) {
    const activity = hookActivity(dataDir, host);
    const noNode = activity.no_node_since
      ? [
          `The hooks for ${host} have found no Node since ${activity.no_node_since}: the one used at install is gone or does not start, and neither the host's PATH nor the usual folders have another. Run \`hive-mind install ${host}\`.`,
        ]
      : [];
    const failed = activity.failing
      ? [
          `The latest hook for ${host} failed: ${activity.failing.replace(/\.$/, '')}. Run \`hive-mind verify ${host}\`.`,
        ]
      : [];
    health.hosts.push({
      host,
      last_capture: captures.get(host),
      ...activity,
      faults: [...noNode, ...failed],
    });
    health.problems.push(...noNode);
    health.warnings.push(...failed);
  }
}
