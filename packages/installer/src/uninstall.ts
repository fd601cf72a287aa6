import { readInstallRecord, type Upkeep } from '@hive-mind/core';
import { isExpected } from '@hive-mind/kit';
import { dataPath, type Env, removeRulesFiles } from '@hive-mind/shim-core/internal';
import { removeCreatedDirs, revertEdit } from './apply-edit.js';
import { Changes } from './changes.js';
import { ownEdit } from './extras/extra.js';
import { ServerList } from './extras/server-entry.js';
import { whyNoServer } from './extras/with-extras.js';
import { type Finding, ok, problem, type Report, Steps } from './findings.js';
import type { Host } from './host.js';
import { purge, requirePurgeIsSafe } from './purge.js';
import { saveRecord } from './runtime/deploy.js';
import { removeBuilds } from './runtime/remove-builds.js';
import { removeShims } from './shims/shims.js';
import { installsOf, type ScopeOptions } from './sites/installs.js';
import { readSite } from './sites/read-site.js';
import { isInstalled, type Site } from './sites/site.js';
import { dataDirFor } from './status.js';

export interface UninstallOptions extends ScopeOptions {
  /** Delete all memory too. The caller has had that confirmed. */
  purge?: boolean;
}

/** From every config folder that the host was set up in. One that fails does not keep us in the others. */
export async function uninstallHost(
  host: Host,
  features: readonly Upkeep[],
  options: UninstallOptions = {},
): Promise<Report> {
  const steps = new Steps(host.id, options.onStep);
  const folder = { dataDir: dataDirFor(host, options), features };
  if (options.purge) await requirePurgeIsSafe(folder);
  const installs = installsOf(host, options);
  if (installs.length > 0 && installs.every(({ isGone }) => isGone)) steps.add(nothingIn(host));
  for (const { env, isGone } of installs.length > 0 ? installs : [{ env: options.env, isGone: false }]) {
    try {
      const site = readSite(host, env);
      if (!isGone && !isInstalled(site)) steps.add(nothingIn(host));
      uninstallSite(host, site, steps);
    } catch (error) {
      if (!isExpected(error) || installs.length < 2) throw error;
      steps.add(problem(error.message));
    }
  }
  if (options.purge) steps.add(...purge(folder));
  return steps.report();
}

const nothingIn = ({ name }: Host) => ok(`${name} has nothing of ours.`);

function uninstallSite(host: Host, site: Site, steps: Steps): void {
  const { dataDir } = site;
  const record = readInstallRecord(dataDir, host.id);
  const changes = new Changes();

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
  else {
    steps.add(...removeShims(dataDir, host));
    steps.add(...removeBuilds(dataPath(dataDir, 'runtime', host.id)));
  }
}

/** For an install that is otherwise left as it is. Installing again does this too. */
export function withdrawRefusedServer(host: Host, env: Env): Finding[] {
  return (whyNoServer(host) ? host.mcp.paths(env) : []).flatMap((path) => {
    const list = new ServerList(host.mcp, path);
    return list.ours ? revertEdit(ownEdit(list.asExtra(list.ours), false), undefined, new Changes()) : [];
  });
}
