// How the folders and projects that settings name are matched against real ones.
import { isAbsolute, sep } from 'node:path';
import { expandHome } from './data-dir.js';
import { normalizeRemote } from './git.js';
import { type Project, realPath, resolveProject } from './project.js';
import { withoutAlias } from './ssh-aliases.js';

/** A disk may store `ü` as two characters where a keyboard types one. */
const slashed = (path: string) => path.replaceAll(sep, '/').normalize();
const GLOB_SYNTAX: Record<string, string> = { '/**': '(?:/.*)?', '**': '.*', '*': '[^/]*', '?': '[^/]' };

/** A glob covers the folders that it names and all below them. A relative one matches at any depth. */
function globPattern(glob: string): RegExp {
  const expanded = slashed(expandHome(glob)).replace(/\/+$/, '');
  const [, fixed = '', rest = ''] = /^([^*?]*)(\/.*)?$/.exec(expanded) ?? [];
  // Hosts report a folder with its symbolic links resolved; people write it as they type it.
  const spellings =
    isAbsolute(expanded) || expanded === ''
      ? [
          expanded,
          ...(fixed ? [fixed, fixed.normalize('NFD')] : []).map((form) => slashed(realPath(form)) + rest),
        ]
      : [`**/${expanded.replace(/^(?:\.|\*\*)\//, '')}`];
  const sources = spellings.map((spelling) =>
    spelling.replace(
      /\/\*\*(?=\/|$)|\*\*|[*?.+^${}()|[\]\\]/g,
      (token) => GLOB_SYNTAX[token] ?? `\\${token}`,
    ),
  );
  return new RegExp(`^(?:${sources.join('|')})(?:/|$)`, process.platform === 'linux' ? '' : 'i');
}

/** Whether any of the globs covers a folder, as it is spelled or as it really is, or the root of its project. */
export function covers(globs: string[], folder: string, root = ''): boolean {
  const folders = [folder, folder && realPath(folder), root].filter(Boolean).map(slashed);
  // A name may have been pasted with a space around it, or with a shell's backslash before each space in it.
  const meant = globs.flatMap((glob) => [...new Set([glob, glob.trim().replaceAll('\\ ', ' ') || glob])]);
  return meant.map(globPattern).some((pattern) => folders.some((each) => pattern.test(each)));
}

export function namesFolder(written: string, project: Project): boolean {
  const path = expandHome(written.trim());
  return isAbsolute(path) && slashed(realPath(path)) === slashed(project.root ?? '');
}

/** Memory from another machine or another clone is not filed under this folder, so the folder is asked for its key. */
function namesClone(written: string, { key }: Project): boolean {
  const path = expandHome(written.trim());
  if (!isAbsolute(path)) return false;
  const clone = resolveProject(path);
  return clone.key === key && namesFolder(written, clone);
}

/** By any clone's folder, its remote in any spelling, or the last parts of either. A limit had better cover too much than nothing. */
export function namesProject(written: string, project: Project): boolean {
  const name = (written.includes(':') ? normalizeRemote(written, '') : written)
    .trim()
    .normalize()
    .replace(/(?:\.git)?\/*$/, '')
    .toLowerCase();
  const endsWithName = (whole = '') => `/${slashed(whole).toLowerCase()}`.endsWith(`/${name}`);
  return (
    written === project.key ||
    withoutAlias(name) === project.key ||
    namesFolder(written, project) ||
    endsWithName(project.key) ||
    endsWithName(project.root) ||
    namesClone(written, project)
  );
}
