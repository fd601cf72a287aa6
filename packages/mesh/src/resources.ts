// What a lock is on. A path is relative to its worktree, so it is one lock from every folder and every worktree.
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { UserError } from '@hive-mind/core';
import { expandHome, type Project, realPath, resolveProject } from '@hive-mind/shim-core/internal';

export interface Resource {
  resource: string;
  kind: 'path' | 'name';
}

/** The whole worktree. */
const ROOT = '.';

const fold = (text: string) => text.normalize('NFC').toLowerCase();

/** The links in a path are followed as far as it exists. Gives that path, and its nearest folder that does. */
function locate(path: string): { real: string; folder: string } {
  if (existsSync(path) || dirname(path) === path) {
    const real = realPath(path);
    return { real, folder: statSync(real, { throwIfNoEntry: false })?.isDirectory() ? real : dirname(real) };
  }
  const above = locate(dirname(path));
  return { real: join(above.real, basename(path)), folder: above.folder };
}

const within = (folder: string, path: string) => {
  const inside = relative(folder, path);
  return isAbsolute(inside) || inside.split(sep)[0] === '..' ? undefined : inside || ROOT;
};

/** A file's worktree, if it is in one of the project's, and its path from there. Any other path is absolute. */
export function placeOf(written: string, cwd: string, project: Project): { checkout?: string; path: string } {
  const { real, folder } = locate(resolve(cwd, expandHome(written.replaceAll('\\', '/'))));
  // Asked first, since a worktree may lie inside another.
  const owner = resolveProject(folder);
  const isOurs = owner.root === project.root || owner.key === project.key;
  const checkout = isOurs ? owner.checkout : project.checkout;
  const inside = checkout && within(checkout, real);
  return { checkout: inside ? checkout : undefined, path: (inside || real).replaceAll(sep, '/') };
}

/** `port:3000` is a name, and so is a bare word that is no file here, such as `deploy`. The rest are paths. */
export function resourceOf(written: string, cwd: string, project: Project): Resource {
  const isLabelled = /^[\w-]{2,}:/.test(written);
  const isName = (isLabelled || !/[\\/.*~]/.test(written)) && !existsSync(resolve(cwd, written));
  if (isName) return { resource: written, kind: 'name' };
  const path = written.replace(/(?:^|[\\/])\*\*?(?:[\\/]\*)?$/, '') || ROOT;
  if (path.includes('*'))
    throw new UserError('A lock takes no pattern. Name a file, or the folder that holds them.');
  return { resource: placeOf(path, cwd, project).path, kind: 'path' };
}

export const isSame = (a: Resource, b: Pick<Resource, 'resource'>): boolean =>
  fold(a.resource) === fold(b.resource);

/** A name covers what lies below it too: it may be a folder that is yet to be made. */
export function covers(outer: Resource, inner: Resource): boolean {
  if (outer.resource === ROOT) return inner.kind === 'path' && !isAbsolute(inner.resource);
  return `${fold(inner.resource)}/`.startsWith(`${fold(outer.resource)}/`);
}
