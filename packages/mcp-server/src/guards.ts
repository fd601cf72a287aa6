// What an agent may do. Its arguments may come from any text that it has read, so only settings open a door.
import { basename, isAbsolute } from 'node:path';
import {
  areLinked,
  clonesOf,
  createWorkspace,
  findProject,
  findWorkspace,
  listProjects,
  type Shelf,
  UserError,
  workspacesOf,
} from '@hive-mind/core';
import {
  expandHome,
  isFolderAllowed,
  isSwitchedOff,
  keysOf,
  mayHostRead,
  namesProject,
  PERSONAL,
  type Project,
  resolveProject,
} from '@hive-mind/shim-core/internal';
import { sourceOf, type ToolContext } from './tool.js';

const CLOSED = {
  agents_search_all_projects: 'Other projects are closed to agents, unless the user links them for reading.',
  agents_bulk_wipe: 'Agents may not erase memory in bulk.',
  agents_ingest_outside: 'Agents may not ingest URLs, or files outside the project.',
};

export function requireSetting({ memory }: ToolContext, name: keyof typeof CLOSED): void {
  if (!memory().settings[name])
    throw new UserError(`${CLOSED[name]} Only the user may change that, with the setting "${name}".`);
}

/** By any key that it has had, a folder in it, its folder's name, or the id that hive-mind 0.4 makes of that. */
function namesOwnProject({ memory, project }: ToolContext, name: string): boolean {
  const folder = basename(project.root ?? '');
  const oldId = `proj-${folder.toLowerCase().replace(/[^a-z0-9]/g, '-')}`;
  const path = expandHome(name);
  const key = isAbsolute(path) ? resolveProject(path).key : name;
  return [folder, oldId].includes(name) || keysOf(memory().settings, project.key).includes(key);
}

/** The workspaces that need no permission. With no name, it is the caller's project. */
function ownWorkspace(context: ToolContext, name: string | undefined): Project | undefined {
  if (name === PERSONAL) return { key: PERSONAL };
  if (!name || namesOwnProject(context, name)) return context.project;
  const made = findWorkspace(context.memory(), context.project, name);
  return made && { key: made.id };
}

function otherWorkspace(context: ToolContext, name = ''): Project {
  requireSetting(context, 'agents_search_all_projects');
  return findProject(context.memory(), name);
}

/** Why a name fails is not said, since that would give other projects' names away. */
function linkedWorkspace({ memory, project }: ToolContext, name: string | undefined): Project | undefined {
  try {
    const named = name ? findProject(memory(), name) : undefined;
    return named && areLinked(memory().settings, project, named) ? named : undefined;
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

export function mayRead(
  { memory, caller }: ToolContext,
  project: Project,
  cwd = project.root ?? '',
): boolean {
  const { settings } = memory();
  return isFolderAllowed(settings, cwd, project) && mayHostRead(settings, project, caller.host);
}

export const mayReadEveryClone = (context: ToolContext, project: Project): boolean =>
  clonesOf(context.memory(), project).every((clone) => mayRead(context, clone));

/** The workspace to read, or nothing if a pause, an exclusion or a host limit hides it. */
export function readableWorkspace(context: ToolContext, name?: string): Project | undefined {
  const project =
    ownWorkspace(context, name) ?? linkedWorkspace(context, name) ?? otherWorkspace(context, name);
  if (isSwitchedOff(context.memory().settings) || !mayRead(context, context.project, context.caller.cwd))
    return undefined;
  return project === context.project || mayReadEveryClone(context, project) ? project : undefined;
}

export function requireReadable(context: ToolContext, name?: string): Project {
  const project = readableWorkspace(context, name);
  if (!project) throw new UserError('The user has paused memory, or closed this project to this host.');
  return project;
}

/** The frames of a readable workspace, and the personal ones. */
export function readableShelves(context: ToolContext, name?: string): Shelf[] {
  const project = readableWorkspace(context, name);
  return project ? context.memory().shelvesFor(project) : [];
}

/** A project's frames, those of the workspaces that it made, and the personal ones. */
export function ownShelves({ memory }: ToolContext, project: Project): Shelf[] {
  const made = workspacesOf(memory(), project).map(({ id }) => ({ key: id }));
  return [project, ...made].flatMap((workspace) => memory().shelvesFor(workspace));
}

/** Every frame that some search by this caller could find. */
export function reachableShelves(context: ToolContext): Shelf[] {
  const memory = context.memory();
  const project = readableWorkspace(context);
  if (!project) return [];
  const isOpen = (other: Project) => mayRead(context, other);
  const others = memory.settings.agents_search_all_projects
    ? memory.allShelves(isOpen)
    : memory.shelvesFor(project, { linked: true, mayRead: isOpen });
  return [...ownShelves(context, project), ...others];
}

/** The workspace to add to. A link is for reading only. */
export function writableWorkspace(context: ToolContext, name?: string): Project {
  const { settings } = context.memory();
  if (isSwitchedOff(settings) || !isFolderAllowed(settings, context.caller.cwd, context.project))
    throw new UserError('The user has paused memory, or turned it off for this folder.');
  return ownWorkspace(context, name) ?? otherWorkspace(context, name);
}

/** As `writableWorkspace`, but an agent that may know every project's name can start a workspace with a new one. */
export function workspaceForSaving(context: ToolContext, name?: string): Project {
  const here = writableWorkspace(context);
  const memory = context.memory();
  const isNew =
    name &&
    memory.settings.agents_search_all_projects &&
    !/[\\/:]/.test(name) &&
    !ownWorkspace(context, name) &&
    !listProjects(memory).some(({ project: key, root }) => namesProject(name, { key, root }));
  if (!isNew) return writableWorkspace(context, name);
  return { key: createWorkspace(memory, here, { name, group: 'general' }, sourceOf(context.caller)).id };
}

/** The workspace to change or erase from, which takes the right to read it too. */
export function editableWorkspace(context: ToolContext, name?: string): Project {
  const project = writableWorkspace(context, name);
  requireReadable(context, name);
  return project;
}
