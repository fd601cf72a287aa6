import { type Place, type Policy, type Project, resolveProject } from '@hive-mind/shim-core/internal';

/** Resolving reads `.git`, and a history names the same few folders thousands of times. */
export function projectResolver(): (said: { cwd: string; source: string }) => Project {
  const projects = new Map<string, Project>();
  return ({ cwd, source }) => {
    // The branch checked out today says nothing about an old turn.
    const project = projects.get(cwd || source) ?? { ...resolveProject(cwd, source), branch: undefined };
    projects.set(cwd || source, project);
    return project;
  };
}

/**
 * Sends what was said at `place` to the project that the user chose, if they chose one. The importer checks where a
 * frame goes, so one that is moved is checked here for where it came from.
 */
export function destinationOf(policy: Policy, place: Place, into?: Project): Place | undefined {
  if (!into) return place;
  if (place.folder && policy.whyNotStore(place)) return undefined;
  // It keeps its folder, which may be excluded later.
  return { project: { key: into.key, root: into.root }, folder: into.root ? place.folder || into.root : '' };
}
