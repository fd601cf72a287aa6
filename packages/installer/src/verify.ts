import { accessSync, constants } from 'node:fs';
import { checkHealth, type DataFolder, openMemory, StoreError, type Upkeep } from '@hive-mind/core';
import { dataPath, errorCode, ifExists, USER } from '@hive-mind/shim-core/internal';
import { whyNoServer } from './extras/with-extras.js';
import { type Finding, isProblem, labelled, ok, problem, type Report, Steps, warning } from './findings.js';
import type { Host } from './host.js';
import { proveServer } from './prove-server.js';
import { prove } from './rehearsal.js';
import { installsToCheck, type ScopeOptions } from './sites/installs.js';
import { isInstalled } from './sites/site.js';
import { inspectInstall } from './status.js';

/** In every install, runs the commands that are really in the host's config, and checks the store that they really use. */
export async function verifyHost(
  host: Host,
  features: readonly Upkeep[],
  options: ScopeOptions = {},
): Promise<Report> {
  const steps = new Steps(host.id, options.onStep);
  const dataDirs = new Set<string>();
  for (const { env, label } of installsToCheck(host, options)) {
    const add = (...findings: Finding[]) => steps.add(...findings.map((finding) => labelled(label, finding)));
    const { site, findings } = inspectInstall(host, env);
    if (!findings.some(isProblem)) add(ok(`Everything of ours is in place in ${host.name}.`));
    add(...findings);
    if (!site || !isInstalled(site)) continue;
    if (host.kind !== 'mcp') add(await prove(site));
    if (site.server.command && !whyNoServer(host)) add(await proveServer(site.server.command, site.env));
    dataDirs.add(site.dataDir);
  }
  for (const dataDir of dataDirs) steps.add(...verifyDataDir({ dataDir, features }));
  return steps.report();
}

function verifyDataDir(folder: DataFolder): Finding[] {
  const { problems, warnings, paused } = checkHealth(folder);
  const failures = problems.length > 0 ? problems : tryWriting(folder);
  return [
    ...(failures.length > 0 ? failures.map(problem) : [ok('The store is sound and can be written.')]),
    ...warnings.map(warning),
    ...(paused ? [warning('Memory is paused until you run `hive-mind-cli resume`.')] : []),
  ];
}

function tryWriting(folder: DataFolder): string[] {
  const { dataDir } = folder;
  const memory = openMemory(folder, USER);
  try {
    for (const dir of [dataDir, dataPath(dataDir, 'spool')]) ifExists(() => accessSync(dir, constants.W_OK));
    for (const store of memory.existing()) {
      // Takes the write lock and changes nothing.
      store.transaction(() => store.run('DELETE FROM receipts WHERE 0'));
      if (store.value('PRAGMA quick_check(1)') !== 'ok') throw new StoreError('damaged', store.path);
    }
    return [];
  } catch (error) {
    if (error instanceof StoreError || errorCode(error)) return [(error as Error).message];
    throw error;
  } finally {
    memory.close();
  }
}
