import { holdsUpTrigger } from '@hive-mind/actions';
import { forget, lookUp, UserError, type View } from '@hive-mind/core';
import {
  defineTool,
  described,
  editableWorkspace,
  integer,
  offsetArgument,
  ownViews,
  partOf,
  reachableViews,
  readableWorkspace,
  requireSetting,
  workspaceArgument,
} from '@hive-mind/kit/tools';
import * as z from 'zod/mini';
import { frameInSession } from './contents.js';
import { PROFILE_POOL, PROFILES, reorder } from './profiles.js';
import { bounded, whole } from './shown.js';

const NEIGHBOUR_CHARS = 6000;

const frameId = described(z.string(), 'From recall_memory, or from injected memory.');

/** A frame that is out of reach gets the same answer as one that does not exist. */
function requireFrame(views: View[], id: string, reach = 0) {
  const found = frameInSession(views, id, reach);
  if (!found) throw new UserError('No memory within reach has that id.');
  return found;
}

export const recallMemory = defineTool({
  title: 'Recall memories',
  description:
    "Search past conversations and notes from all of the user's agents. An empty query returns what a new session is told.",
  annotations: { readOnlyHint: true },
  core: true,
  input: z.object({
    query: described(z.string(), 'A question, or words that were likely used: names, files, errors.'),
    limit: z._default(integer(1, 100), 10),
    scope: described(
      z._default(z.enum(['current', 'personal', 'all']), 'current'),
      '"current" and "personal" both search this project and personal notes. "all" needs the user\'s permission.',
    ),
    profile: described(z._default(z.enum(PROFILES), 'balanced'), 'What to favour among the matches.'),
    workspace: workspaceArgument,
  }),
  run({ query, limit, scope, profile, workspace }, context) {
    const memory = context.memory();
    if (scope === 'all') requireSetting(context, 'agents_search_all_projects');
    const project = readableWorkspace(context, workspace);
    if (!project) return [];

    const isBriefing = query.trim() === '';
    // Links do not chain, and a briefing stays about its own project.
    const linked = project === context.project && !isBriefing;
    const views = scope === 'all' ? memory.allViews() : memory.viewsOf(project, { linked });
    const pool = profile === 'balanced' ? limit : Math.max(limit, PROFILE_POOL);
    const found = lookUp(views, project, query, { limit: pool });
    const hits = reorder(found, profile).slice(0, limit);
    return context.caller.isShim ? hits.map(whole) : bounded(hits, query);
  },
});

export const readMemory = defineTool({
  title: 'Read a memory',
  description: 'Read one memory in full, with the messages before and after it in its session.',
  annotations: { readOnlyHint: true },
  core: true,
  input: z.object({
    id: frameId,
    neighbours: described(z._default(integer(0, 10), 2), 'How many messages to add on each side.'),
    offset: offsetArgument,
  }),
  run({ id, neighbours, offset }, context) {
    const { record, before, after } = requireFrame(reachableViews(context), id, neighbours);
    const { part, next_offset } = partOf(record.content, offset);
    return {
      ...whole(record),
      content: part,
      next_offset,
      before: bounded(before, '', NEIGHBOUR_CHARS),
      after: bounded(after, '', NEIGHBOUR_CHARS),
    };
  },
});

export const forgetMemory = defineTool({
  title: 'Forget a memory',
  description: 'Erase one memory for good. Use it only when the user asks.',
  annotations: { destructiveHint: true, idempotentHint: true },
  core: true,
  input: z.object({ id: frameId, workspace: workspaceArgument }),
  run({ id, workspace }, context) {
    const { record } = requireFrame(ownViews(context, editableWorkspace(context, workspace)), id);
    if (record.pinned) throw new UserError('The user has pinned this memory, so only they can forget it.');
    if (holdsUpTrigger(context.memory(), [record]))
      throw new UserError('This is part of a rule that has a trigger, so only the user can forget it.');
    return { forgotten: 1, id, unscrubbed: forget(context.memory(), [record]) };
  },
});
