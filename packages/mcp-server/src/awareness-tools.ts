import { createHash } from 'node:crypto';
import { awarenessNotes, nameAndText, priorityOf, removeLapsed, UserError } from '@hive-mind/core';
import {
  agentSaving,
  clearNotes,
  defineTool,
  described,
  editableWorkspace,
  saveNamedNote,
  shortText,
  type ToolContext,
} from '@hive-mind/kit/tools';
import { type MemoryRecord, redact } from '@hive-mind/shim-core/internal';
import * as z from 'zod/mini';

const MAX_ITEMS = 50;
const MINUTE_MS = 60_000;
const MINUTES_IN_TEN_YEARS = 5_256_000;
const category = z.enum(['task', 'action', 'pending', 'flag']);

function itemOf(note: Pick<MemoryRecord, 'id' | 'content' | 'labels' | 'created_at'>) {
  const { id, labels, created_at } = note;
  const [category, content] = nameAndText(note);
  return {
    id: createHash('sha256').update(id).digest().readUInt32BE() >>> 1,
    frame_id: id,
    category,
    content,
    priority: priorityOf(note),
    expires_at: labels?.expires_at ?? null,
    created_at,
  };
}

const frameIds = (items: { frame_id: string }[]) => items.map(({ frame_id }) => frame_id);

export function awarenessFor({ memory, project }: ToolContext, wanted?: string) {
  const items = awarenessNotes(memory().viewsOf(project, { personal: false })).map(itemOf);
  return items.filter((item) => item.category === (wanted ?? item.category));
}

export const getAwareness = defineTool({
  title: 'List what is under way',
  description:
    "List this project's open tasks, recent actions, pending items and flags, most pressing first.",
  annotations: { readOnlyHint: true },
  input: z.object({ category: z.optional(category) }),
  run(args, context) {
    const items = awarenessFor(context, args.category);
    return items.length > 0 ? items : 'No active awareness items.';
  },
});

export const setAwareness = defineTool({
  title: 'Note what is under way',
  description:
    'Note something that is under way in this project. New sessions are told until it is cleared or its time is up.',
  annotations: {},
  input: z.object({
    category,
    content: shortText(1000),
    priority: described(z._default(z.number().check(z.gte(0), z.lte(10)), 0), '10 is the most pressing.'),
    ttl_minutes: described(
      z.optional(z.number().check(z.gte(1), z.lte(MINUTES_IN_TEN_YEARS))),
      'How long it holds. Without it, until it is cleared.',
    ),
  }),
  run({ category, content, priority, ttl_minutes }, context) {
    const [memory, project, items] = [context.memory(), editableWorkspace(context), awarenessFor(context)];
    // Setting an item again is how its priority and its time are changed.
    const same = items.filter(
      (other) => other.category === category && other.content === redact(content).trim(),
    );
    if (items.length - same.length >= MAX_ITEMS)
      throw new UserError(`This project has ${MAX_ITEMS} items already. Clear those that are done.`);
    const expiry = ttl_minutes && {
      expires_at: new Date(Date.now() + ttl_minutes * MINUTE_MS).toISOString(),
    };
    const labels = { priority: String(priority), ...expiry };
    const frame = saveNamedNote(memory, {
      kind: 'awareness',
      name: category,
      text: content,
      ...agentSaving(context, project),
      labels,
    });
    clearNotes(memory, frameIds(same));
    removeLapsed(memory);
    return itemOf({ ...frame, labels: frame.metadata.labels, created_at: frame.metadata.timestamp_iso });
  },
});

export const clearAwareness = defineTool({
  title: 'Clear what is done',
  description: "Remove one of this project's awareness items, or all those of a category.",
  annotations: { destructiveHint: true, idempotentHint: true },
  input: z.object({
    id: described(z.optional(z.union([z.number(), z.string()])), "The item's id or frame_id."),
    category: z.optional(category),
  }),
  run({ id, category }, context) {
    if (id === undefined && !category) throw new UserError('Give an id or a category.');
    editableWorkspace(context);
    const items = awarenessFor(context, category).filter(
      (item) => id === undefined || [String(item.id), item.frame_id].includes(String(id)),
    );
    if (id !== undefined && items.length === 0) throw new UserError('This project has no such item.');
    clearNotes(context.memory(), frameIds(items));
    return `Cleared ${items.length} awareness item${items.length === 1 ? '' : 's'}.`;
  },
});
