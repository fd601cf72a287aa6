// What an agent may do. Its arguments may come from any text that it has read, so only settings open a door.
import { basename, isAbsolute } from 'node:path';
import { areLinked, findProject, keyNamed, listProjects, UserError, type View } from '@hive-mind/core';
import {
  expandHome,
  keysOf,
  namesProject,
  PERSONAL,
  type Project,
  REASONS,
  resolveProject,
} from '@hive-mind/shim-core/internal';
import { sourceOf, type ToolContext } from './tool.js';
import { createWorkspace, findWorkspace, workspacesOf } from './workspaces.js';

const CLOSED = {
  agents_search_all_projects: 'Other projects are closed to agents, unless the user links them for reading.',
  agents_bulk_wipe: 'Agents may not erase memory in bulk.',
  agents_ingest_outside: 'Agents may not ingest URLs, or files outside the project.',
};

export function requireSetting({ memory }: ToolContext, name: keyof typeof CLOSED): void {
  if (!memory().settings[name])
    throw new UserError(`${CLOSED[name]} Only the user may change that, with the setting "${name}".`);
}

/** By any key that it has had, its remote's URL, a folder in it, or its folder's name. */
function namesOwnProject({ memory, project }: ToolContext, name: string): boolean {
  const path = expandHome(name);
  const key = isAbsolute(path) ? resolveProject(path).key : keyNamed(name);
  return name === basename(project.root ?? '') || keysOf(memory().settings, project.key).includes(key);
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

/** The workspace to read, or nothing if a pause, an exclusion or a host limit hides it. */
export function readableWorkspace(context: ToolContext, name?: string): Project | undefined {
  const memory = context.memory();
  if (memory.whyClosed(context.project)) return undefined;
  const project =
    ownWorkspace(context, name) ?? linkedWorkspace(context, name) ?? otherWorkspace(context, name);
  return memory.whyClosed(project) ? undefined : project;
}

export function requireReadable(context: ToolContext, name?: string): Project {
  const project = readableWorkspace(context, name);
  if (!project) throw new UserError('The user has paused memory, or closed this project to this host.');
  return project;
}

/** The frames of a readable workspace, and the personal ones. */
export function readableViews(context: ToolContext, name?: string): View[] {
  const project = readableWorkspace(context, name);
  return project ? context.memory().viewsOf(project) : [];
}

/** A project's frames, those of the workspaces that it made, and the personal ones. */
export function ownViews({ memory }: ToolContext, project: Project): View[] {
  const made = workspacesOf(memory(), project).map(({ id }) => ({ key: id }));
  return [project, ...made].flatMap((workspace) => memory().viewsOf(workspace));
}

/** Every frame that some search by this caller could find. */
export function reachableViews(context: ToolContext): View[] {
  const memory = context.memory();
  return [
    ...ownViews(context, context.project),
    ...memory.viewsOf(context.project, { linked: true }),
    ...memory.allViews(),
  ];
}

/** The workspace to add to. A link is for reading only. */
export function writableWorkspace(context: ToolContext, name?: string): Project {
  const reason = context.memory().policy.whyNotSave({ project: context.project, folder: context.caller.cwd });
  if (reason) throw new UserError(REASONS[reason]);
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
