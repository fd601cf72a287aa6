import { rmSync } from 'node:fs';
import { readInstallRecord, type Upkeep } from '@hive-mind/core';
import { dataPath, removeRulesFiles } from '@hive-mind/shim-core/internal';
import { removeCreatedDirs, revertEdit } from './apply-edit.js';
import { Changes } from './changes.js';
import { ok, problem, type Report, Steps } from './findings.js';
import type { Host } from './host.js';
import { purge, requirePurgeIsSafe } from './purge.js';
import { saveRecord } from './runtime/deploy.js';
import { type HostOptions, readSite } from './sites/read-site.js';
import { isInstalled } from './sites/site.js';

export interface UninstallOptions extends HostOptions {
  /** Delete all memory too. The caller has had that confirmed. */
  purge?: boolean;
}

export async function uninstallHost(
  host: Host,
  features: readonly Upkeep[],
  options: UninstallOptions = {},
): Promise<Report> {
  const steps = new Steps(host.id, options.onStep);
  const site = readSite(host, options.env);
  const { dataDir } = site;
  if (options.purge) await requirePurgeIsSafe({ dataDir, features });
  const record = readInstallRecord(dataDir, host.id);
  const changes = new Changes();

  if (!isInstalled(site)) steps.add(ok(`${host.name} has nothing of ours.`));
  // In reverse, so that a config stops naming a plugin before its files go.
  for (const edit of site.edits.filter(({ hasOurs }) => hasOurs).reverse()) {
    const config = record?.configs[edit.file.path];
    steps.add(revertEdit(edit, config, changes));
    removeCreatedDirs(edit, config?.createdDir);
  }
  const isDone = (path: string) =>
    site.edits.some(({ file }) => file.path === path) || site.clearPaths.includes(path);
  for (const [path, obstacle] of site.obstacles)
    if (record?.configs[path] && !isDone(path)) steps.add(problem(obstacle));
  steps.add(...(site.afterEdits?.() ?? []));
  if (host.kind !== 'mcp' && host.traits.rulesFile) removeRulesFiles(dataDir);

  // The same host can be set up in several config folders, which share one runtime.
  const others = Object.entries(record?.configs ?? {}).filter(([path]) => !isDone(path));
  if (record && others.length > 0)
    saveRecord(changes, dataDir, { ...record, configs: Object.fromEntries(others) });
  else rmSync(dataPath(dataDir, 'runtime', host.id), { recursive: true, force: true });

  if (options.purge) steps.add(...purge({ dataDir, features }));
  return steps.report();
}
