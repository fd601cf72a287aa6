// A rule about a checkout holds for its worktrees too. One that is gone can be traced to it only by its remote.
import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import {
  errorCode,
  expandHome,
  listDir,
  type Place,
  type Policy,
  type Project,
  resolveProject,
} from '@hive-mind/shim-core/internal';

/** A rule often names the folder that holds a person's checkouts. */
function projectsAt(entry: string): Project[] {
  const folder = expandHome(entry).replace(/[\\/]\*\*?$/, '');
  try {
    const folders = isAbsolute(folder) ? [folder, ...listDir(folder).map((name) => join(folder, name))] : [];
    return folders.map((each) => resolveProject(each));
  } catch (error) {
    if (errorCode(error)) return [];
    throw error;
  }
}

const known = new WeakMap<Policy, Map<string, string | undefined>>();

/** The checkout of each project that `exclude` or `allow` names. Of two clones, the excluded one counts. */
function ruledCheckouts(policy: Policy): Map<string, string | undefined> {
  const { allow, exclude } = policy.settings;
  const roots =
    known.get(policy) ??
    new Map([...allow, ...exclude].flatMap(projectsAt).map(({ key, root }) => [key, root]));
  known.set(policy, roots);
  return roots;
}

export function withMainCheckout(policy: Policy, place: Place): Place {
  const { project } = place;
  const root = ruledCheckouts(policy).get(project.key);
  return root && project.root && !existsSync(project.root)
    ? { ...place, project: { ...project, root } }
    : place;
}
