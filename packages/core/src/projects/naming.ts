import { statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import {
  expandHome,
  namesProject,
  normalizeRemote,
  PERSONAL,
  type Project,
  resolveProject,
} from '@hive-mind/shim-core/internal';
import type { Memory } from '../memory.js';
import { findProject, listProjects } from '../reports/listings.js';
import { UserError } from '../store/store-error.js';

const isUrl = (name: string) => name.includes(':') && !name.startsWith('source:') && !isAbsolute(name);

/** The project at a folder today, whether or not it has memory. */
export function projectAt(name: string): Project | undefined {
  const path = expandHome(name);
  const isFolder = /^[.~]|[\\/]/.test(name) && statSync(path, { throwIfNoEntry: false })?.isDirectory();
  return isFolder ? resolveProject(path) : undefined;
}

/** As `findProject`, but it also knows a remote's URL, and projects under whose name there is no memory. */
export function nameProject(memory: Memory, typed: string, here: Project): Project {
  const name = isUrl(typed) ? normalizeRemote(typed, '') : typed;
  const { merged_projects, linked_projects } = memory.settings;
  const recorded = [...Object.entries(merged_projects), ...Object.entries(linked_projects)].flat(2);
  const others = [...new Set([here.key, ...recorded])].map((key) => (key === here.key ? here : { key }));
  const exact = others.find(({ key }) => key === name);
  const hasMemory = listProjects(memory).some(({ project, root }) =>
    namesProject(name, { key: project, root }),
  );
  if (hasMemory && !(exact && name in merged_projects)) return findProject(memory, name);
  const alike = others.filter((other) => namesProject(name, other));
  return exact ?? projectAt(name) ?? (alike.length === 1 ? alike[0] : undefined) ?? findProject(memory, name);
}

export function refusePersonal(done: string, ...projects: Project[]): void {
  if (projects.some(({ key }) => key === PERSONAL))
    throw new UserError(`Personal notes belong to every project, so they cannot be ${done}.`);
}
