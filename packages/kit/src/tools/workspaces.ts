// A named workspace is a project with no folder. A note in the project that made it says that it is that project's.

import { type Memory, nameAndText, notesOfKind, READABLE, UserError } from '@hive-mind/core';
import { type MemoryRecord, type Project, redact, shortHash } from '@hive-mind/shim-core/internal';
import { saveNamedNote } from './named-notes.js';

const MAX_WORKSPACES = 50;

export interface WorkspaceDetails {
  name: string;
  group: string;
  icon?: string;
  model?: string;
}

export interface NamedWorkspace extends WorkspaceDetails {
  /** Its project's key. */
  id: string;
  created: string;
}

const slugOf = (name: string) =>
  name
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join('-') ?? '';

function workspaceOf(note: Pick<MemoryRecord, 'content' | 'labels' | 'created_at'>): NamedWorkspace {
  const { owner, group = 'general', icon, model } = note.labels ?? {};
  const name = nameAndText(note)[1];
  return { id: `workspace:${slugOf(name)}-${owner}`, name, group, icon, model, created: note.created_at };
}

export function workspacesOf(memory: Memory, owner: Project): NamedWorkspace[] {
  return notesOfKind(memory.viewsOf(owner, { personal: false }), 'workspace', READABLE).map(workspaceOf);
}

/** By its id or its name. */
export function findWorkspace(memory: Memory, owner: Project, name: string): NamedWorkspace | undefined {
  return workspacesOf(memory, owner).find((made) => made.id === name || slugOf(made.name) === slugOf(name));
}

/** Gives the workspace of that name, if the project has one already. */
export function createWorkspace(
  memory: Memory,
  owner: Project,
  details: WorkspaceDetails,
  source: string,
): NamedWorkspace {
  const { name, group, icon, model } = details;
  if (!slugOf(name)) throw new UserError("A workspace's name needs a letter or a digit.");
  const known = findWorkspace(memory, owner, redact(name));
  if (known) return known;
  if (workspacesOf(memory, owner).length >= MAX_WORKSPACES)
    throw new UserError(`This project has ${MAX_WORKSPACES} workspaces already.`);

  // Two projects may each have a workspace called "research".
  const labels = {
    owner: shortHash('owner', owner.key),
    group,
    ...(icon && { icon }),
    ...(model && { model }),
  };
  const { content, metadata } = saveNamedNote(memory, {
    kind: 'workspace',
    name: 'workspace',
    text: name,
    project: owner,
    source,
    labels,
  });
  return workspaceOf({ content, labels: metadata.labels, created_at: metadata.timestamp_iso });
}
