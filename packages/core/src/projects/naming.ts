import { statSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import {
  expandHome,
  namesProject,
  normalizeRemote,
  PERSONAL,
  type Project,
  resolveProject,
  withoutAlias,
} from '@hive-mind/shim-core/internal';
import type { Memory } from '../memory.js';
import { listProjects } from '../reports/listings.js';
import { UserError } from '../store/store-error.js';

const isRemoteUrl = (name: string) =>
  name.includes(':') && !/^(?:source|workspace|before-[\d-]+):/.test(name) && !isAbsolute(name);

export const keyNamed = (name: string): string =>
  isRemoteUrl(name) ? normalizeRemote(name, '') : withoutAlias(name);

/** The project at a folder today, whether or not it has memory. */
export function projectAt(name: string): Project | undefined {
  const path = expandHome(name);
  const isFolder = /^[.~]|[\\/]/.test(name) && statSync(path, { throwIfNoEntry: false })?.isDirectory();
  return isFolder ? resolveProject(path) : undefined;
}

/**
 * The project that someone means by a key, a remote's URL, a folder, or the last parts of one. Those with memory come
 * first, then those that the settings name and the one that they stand in, then whatever is at that folder.
 */
export function findProject(memory: Memory, typed: string, here?: Project): Project {
  if (typed === PERSONAL) return { key: PERSONAL };
  const name = keyNamed(typed);
  const { merged_projects, linked_projects } = memory.settings;
  const stored = listProjects(memory).map(({ project: key, root }): Project => ({ key, root }));
  const recorded = [...Object.entries(merged_projects), ...Object.entries(linked_projects)].flat(2);
  const others: Project[] = [...(here ? [here] : []), ...recorded.map((key) => ({ key }))];
  const atFolder = projectAt(name);

  const [found, ...rest] =
    [
      [...stored, ...others].filter(({ key }) => key === name),
      stored.filter(({ key }) => key === atFolder?.key || key === atFolder?.root),
      stored.filter(({ root }) => root === resolve(expandHome(name))),
      stored.filter((project) => namesProject(name, project)),
      atFolder ? [atFolder] : others.filter((project) => namesProject(name, project)),
    ].find((matches) => matches.length > 0) ?? [];
  if (!found) throw new UserError(`No project is called "${typed}". The \`projects\` command lists them.`);
  const keys = new Set([found, ...rest].map(({ key }) => key));
  if (keys.size > 1)
    throw new UserError(`"${typed}" could be ${[...keys].join(' or ')}. Give the whole name.`);
  return found;
}

export function refusePersonal(done: string, ...projects: Project[]): void {
  if (projects.some(({ key }) => key === PERSONAL))
    throw new UserError(`Personal notes belong to every project, so they cannot be ${done}.`);
}
