import {
  catchUp,
  clonesOf,
  type Memory,
  type Reconciled,
  rebuildFacts,
  reconcileNotes,
  refile,
  refusePersonal,
  rowsOf,
  UserError,
} from '@hive-mind/core';
import { mergedKey, type Project, type Settings } from '@hive-mind/shim-core/internal';
import { ownStoresOf } from './isolate.js';
import { type Moved, moveMemory, withoutStores } from './move.js';

export interface Merged extends Moved, Reconciled {
  from: string;
  into: string;
  /** The only hosts that may read the merged project, if either was limited. */
  hosts?: string[];
}

/** The key that the two will share. Merging the other way round gives a project its old key back. */
function survivingKey(settings: Settings, from: Project, into: Project): string {
  if (from.key === into.key)
    throw new UserError(`${from.key} cannot be merged into itself. Name the old project.`);
  const [fromKey, intoKey] = [mergedKey(settings, from.key), mergedKey(settings, into.key)];
  if (fromKey !== from.key && fromKey !== intoKey)
    throw new UserError(`${from.key} is part of ${fromKey} now. Name that to merge all of it.`);
  return intoKey === from.key ? into.key : intoKey;
}

/** Each could read the other's memory from now on, so a limit on any clone of either must hold for all. */
function commonHosts(memory: Memory, from: Project, into: Project): string[] | undefined {
  const limits = [from, into]
    .flatMap((project) => clonesOf(memory, project))
    .flatMap((clone) => memory.policy.hostLimits(clone));
  const common = limits[0]?.filter((host) => limits.every((hosts) => hosts.includes(host)));
  if (common?.length === 0 && limits.every((hosts) => hosts.length > 0)) {
    throw new UserError(
      `"project_hosts" lets no host read both ${from.key} and ${into.key}. Give them one in common first.`,
    );
  }
  return common;
}

/** Every old key points straight at the surviving one. */
function redirected(settings: Settings, from: Project, key: string): Record<string, string> {
  const entries = Object.entries(settings.merged_projects)
    .filter(([old]) => old !== key)
    .map(([old, into]) => [old, mergedKey(settings, old) === from.key ? key : into]);
  return { ...Object.fromEntries(entries), [from.key]: key };
}

/** Makes one project's memory another's, with all that arrives under its key later. A second run finishes a first. */
export function mergeProjects(memory: Memory, from: Project, into: Project): Merged {
  refusePersonal('merged', from, into);
  const { settings } = memory;
  const key = survivingKey(settings, from, into);
  const hosts = commonHosts(memory, from, into);
  const to = memory.pathFor(into);
  // By key alone: the folder that it once had may be another project's now.
  const leaving = ownStoresOf(memory, { key: from.key }).filter((path) => path !== to);

  const moved = moveMemory(memory, {
    to,
    rowsIn: (store) => [...new Set([from, into].flatMap((project) => rowsOf(memory, store, project)))],
    leaving,
    settings: () => ({
      merged_projects: redirected(memory.settings, from, key),
      ...withoutStores(memory, leaving),
      ...(hosts && { project_hosts: { ...memory.settings.project_hosts, [key]: hosts } }),
    }),
  });
  // A note that was saved meanwhile may have a twin too.
  catchUp(memory);
  const notes = reconcileNotes(memory, { ...into, key });
  const store = memory.writable(to);
  store.transaction(() => {
    for (const project of [from, into]) refile(store, rowsOf(memory, store, project), key);
    // What was said in either may now replace what was said in the other.
    rebuildFacts(store);
  });
  const unscrubbed = [...new Set([...moved.unscrubbed, ...notes.unscrubbed])];
  return { from: from.key, into: key, ...moved, ...notes, unscrubbed, hosts };
}
