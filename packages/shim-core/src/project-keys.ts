// Settings name projects by key, and a project can have had several: by a merge, by gaining a remote, or under an ssh alias.
import { isAbsolute } from 'node:path';
import { expandHome } from './data-dir.js';
import { wasCloned } from './git.js';
import { partAt, resolveProject } from './project.js';
import type { Settings } from './settings.js';
import { aliasesOf, withoutAlias } from './ssh-aliases.js';

/** A folder that has gained a remote, or is part of a jj repository, is known by that now. A clone that stands at its path is another project. */
function withRemote(key: string): string {
  if (!isAbsolute(key) || wasCloned(key)) return key;
  const project = resolveProject(key);
  return project.root === key || partAt(key)?.key === key ? project.key : key;
}

/** The key that a project's memory is filed under: its own, unless it was merged into another. */
export function mergedKey({ merged_projects }: Settings, key: string): string {
  const merges = Object.entries(merged_projects).map((keys) => keys.map(withoutAlias));
  const targetOf = (from: string) => merges.find(([old, into]) => old === from && into !== from)?.[1];
  const own = withoutAlias(key);
  const into = targetOf(own);
  // An alias and its server may each have had a merge of their own.
  return into ? withRemote(targetOf(into) ?? into) : own;
}

/** `mergedKey`, then the keys that were merged into it. It is all that a prompt needs, and spares it ssh's config. */
export function mergedKeys(settings: Settings, key: string): string[] {
  const merged = mergedKey(settings, key);
  const former = Object.entries(settings.merged_projects).filter(
    ([old]) => mergedKey(settings, old) === merged,
  );
  return [...new Set([merged, ...former.flat()].flatMap((each) => [withoutAlias(each), each]))];
}

/** `mergedKeys`, then their aliases. The id of a note or a passage may have come from any of them. */
export function keysOf(settings: Settings, key: string): string[] {
  const keys = mergedKeys(settings, key);
  return [...new Set([...keys, ...keys.flatMap(aliasesOf)])];
}

/** The keys that an entry of `linked_projects` stands for, today's first. */
export function keysOfLinked(settings: Settings, entry: string): string[] {
  const written = expandHome(entry);
  return [...new Set([...mergedKeys(settings, withRemote(mergedKey(settings, written))), written])];
}

/** The entries at the other end of a project's links. A link holds both ways, and does not chain. */
export function linksOf(settings: Settings, key: string): string[] {
  const isThis = (entry: string) => keysOfLinked(settings, entry).includes(key);
  return Object.entries(settings.linked_projects)
    .flatMap(([entry, others]) => (isThis(entry) ? others : others.some(isThis) ? [entry] : []))
    .filter((entry) => !isThis(entry));
}
