import {
  agentSaving,
  defineTool,
  described,
  editableWorkspace,
  integer,
  readableViews,
  requireSetting,
  type Tool,
  type ToolContext,
  workspaceArgument,
} from '@hive-mind/kit/tools';
import * as z from 'zod/mini';
import { CLEANUP_MODES, cleanUpGraph } from './clean-up.js';
import { createRelation, type Saver, saveEntity } from './edit.js';
import { ENTITY_TYPES } from './findings.js';
import { type EntitySummary, searchEntities } from './queries.js';

const MAX_PROPERTIES_CHARS = 2000;
/** Hits past this much JSON are only named. */
const DETAILED_CHARS = 20_000;

export const nameArgument = z.string().check(z.trim(), z.minLength(1), z.maxLength(200));
const properties = z.optional(
  z
    .record(z.string(), z.unknown())
    .check(
      z.refine(
        (value) => JSON.stringify(value).length <= MAX_PROPERTIES_CHARS,
        `Too big: expected at most ${MAX_PROPERTIES_CHARS} characters of JSON`,
      ),
    ),
);

/** A save answers with what the graph holds, so it takes the right to read. */
export const saverIn = (context: ToolContext, name: string | undefined): Saver =>
  agentSaving(context, editableWorkspace(context, name));

function withinBounds(hits: EntitySummary[]): object[] {
  let chars = 0;
  return hits.map((hit) => {
    chars += JSON.stringify(hit).length;
    return chars <= DETAILED_CHARS ? hit : { id: hit.id, type: hit.type, name: hit.name, truncated: true };
  });
}

export const GRAPH_TOOLS: Record<string, Tool> = {
  search_entities: defineTool({
    title: 'Search entities',
    description:
      'Find files, symbols, packages, services and people by name, with their relations and the ids of the memories that name them. An empty query lists the most named.',
    annotations: { readOnlyHint: true },
    input: z.object({
      query: z.string(),
      type: z.optional(z.enum(ENTITY_TYPES)),
      limit: z._default(integer(1, 200), 20),
      workspace: workspaceArgument,
    }),
    run: ({ query, type, limit, workspace }, context) =>
      withinBounds(searchEntities(readableViews(context, workspace), query, { type, limit })),
  }),

  save_entity: defineTool({
    title: 'Save an entity',
    description:
      'Add an entity to the graph. One that has the name already takes the new type and properties.',
    annotations: { idempotentHint: true },
    input: z.object({
      type: z.enum(ENTITY_TYPES),
      name: nameArgument,
      properties,
      workspace: workspaceArgument,
    }),
    run: ({ workspace, ...entity }, context) =>
      saveEntity(context.memory(), saverIn(context, workspace), entity),
  }),

  create_relation: defineTool({
    title: 'Relate two entities',
    description:
      'Record a relation between two entities, by the ids that search_entities or save_entity gave.',
    annotations: { idempotentHint: true },
    input: z.object({
      source_id: z.int(),
      target_id: z.int(),
      relation_type: described(nameArgument, 'Such as "owns" or "depends_on".'),
      confidence: z._default(z.number().check(z.gte(0), z.lte(1)), 1),
      properties,
      workspace: workspaceArgument,
    }),
    run: ({ workspace, ...relation }, context) =>
      createRelation(context.memory(), saverIn(context, workspace), relation),
  }),

  cleanup_entities: defineTool({
    title: 'Clean up the graph',
    description:
      'audit counts. remove_noise drops extracted entities that were named once and relate to nothing. dedup drops saved versions that later ones cover. retire_orphans drops saved relations that have lost an end. wipe_all empties the graph, if the user has allowed it. Conversations are never touched.',
    annotations: { destructiveHint: true },
    input: z.object({ mode: z.enum(CLEANUP_MODES), workspace: workspaceArgument }),
    run({ mode, workspace }, context) {
      if (mode === 'wipe_all') requireSetting(context, 'agents_bulk_wipe');
      return { action: mode, ...cleanUpGraph(context.memory(), editableWorkspace(context, workspace), mode) };
    },
  }),
};
