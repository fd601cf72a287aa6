import { linkedKeys, listProjects, type View } from '@hive-mind/core';
import {
  createWorkspace,
  defineTool,
  editableWorkspace,
  readableWorkspace,
  shortText,
  sourceOf,
  type ToolContext,
  workspacesOf,
} from '@hive-mind/kit/tools';
import { cognifyLazily, countEntities } from '@hive-mind/knowledge';
import { mergedKey, PERSONAL, type Project } from '@hive-mind/shim-core/internal';
import * as z from 'zod/mini';
import { countFrames } from './contents.js';

const MAX_LISTED = 100;

export function statsOf(views: View[]) {
  return { frames: countFrames(views), knowledge_graph: countEntities(views) };
}

export function describeWorkspace({ memory, project: here }: ToolContext, project: Project) {
  const id = mergedKey(memory().settings, project.key);
  const { frames, knowledge_graph } = statsOf(memory().viewsOf(project, { personal: false }));
  const details = workspacesOf(memory(), here).find((made) => made.id === id) ?? {
    name: id.split(/[\\/]/).at(-1),
    group: id === PERSONAL ? PERSONAL : 'projects',
  };
  return { id, ...details, frames: frames.total, entities: knowledge_graph.entities };
}

/** The caller's project, the workspaces that it made, and the projects that the user has opened to it. */
function workspacesInReach(context: ToolContext): Project[] {
  const { project: here } = context;
  const memory = context.memory();
  const hereKey = mergedKey(memory.settings, here.key);
  const links = linkedKeys(memory.settings, hereKey);
  const mayListAll = memory.settings.agents_search_all_projects;
  const made = workspacesOf(memory, here).map(({ id }) => ({ key: id }));
  const others = (mayListAll || links.length > 0 ? listProjects(memory) : [])
    .map(({ project: key, root }) => ({ key, root }))
    .filter(({ key }) => key !== PERSONAL && key !== hereKey && (mayListAll || links.includes(key)));
  const distinct = new Map<string, Project>([...made, ...others].map((other) => [other.key, other]));
  return [here, ...[...distinct.values()].filter((other) => !memory.whyClosed(other))];
}

export const listWorkspaces = defineTool({
  title: 'List workspaces',
  description: 'List this project, and the other workspaces that it may read.',
  annotations: { readOnlyHint: true },
  input: z.object({}),
  run(_, context) {
    const memory = context.memory();
    const isOpen = readableWorkspace(context) !== undefined;
    if (isOpen) cognifyLazily(memory.viewsOf(context.project));
    const { frames, knowledge_graph } = statsOf(isOpen ? memory.viewsOf({ key: PERSONAL }) : []);
    const { total, ...kinds } = frames;
    const projects = isOpen ? workspacesInReach(context).slice(0, MAX_LISTED) : [];
    return {
      personal: { frames: total, ...kinds, entities: knowledge_graph.entities },
      workspaces: projects.map((project) => describeWorkspace(context, project)),
      default_workspace: mergedKey(memory.settings, context.project.key),
    };
  },
});

export const createWorkspaceTool = defineTool({
  title: 'Create a workspace',
  description:
    "Create a named workspace, to keep a subject apart from this project's own memory. Every project is a workspace already.",
  annotations: { idempotentHint: true },
  input: z.object({
    name: shortText(100),
    group: z._default(shortText(100), 'general'),
    icon: z.optional(shortText(100)),
    model: z.optional(shortText(100)),
  }),
  run: (details, context) =>
    createWorkspace(context.memory(), editableWorkspace(context), details, sourceOf(context.caller)),
});
