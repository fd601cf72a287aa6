import { isFolderAllowed, type Project, resolveProject, type Settings } from '@hive-mind/shim-core/internal';

export interface Place {
  project: Project;
  cwd: string;
}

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

/** Some history loses its folder, which could be one that the user has excluded. */
export const mayBeExcluded = (settings: Settings, { cwd }: { cwd?: string }): boolean =>
  !cwd && settings.exclude.length > 0;

/** Sends everything to the project that the user chose, if they chose one. */
export class Placer {
  private readonly allowed = new Map<string, boolean>();

  constructor(
    private readonly settings: Settings,
    private readonly into?: Project,
  ) {}

  /** The importer checks where a frame goes. One that is moved must be allowed where it came from too. */
  place(cwd: string, project: Project): Place | undefined {
    const { into } = this;
    if (!into) return { project, cwd };
    const isAllowed = this.allowed.get(cwd) ?? (!cwd || isFolderAllowed(this.settings, cwd, project));
    this.allowed.set(cwd, isAllowed);
    if (!isAllowed) return undefined;
    // It keeps its folder, which may be excluded later.
    return { project: { key: into.key, root: into.root }, cwd: into.root ? cwd || into.root : '' };
  }
}
