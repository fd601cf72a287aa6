// What is under way in a project: a note for each item, until it is cleared or its time is up.
import { createHash } from 'node:crypto';
import { type MemoryRecord, type Project, redact } from '@hive-mind/shim-core/internal';
import { awarenessNotes, priorityOf, slottedNotes } from './context/slots.js';
import type { Memory } from './memory.js';
import { removeLapsed, removeSlotted, saveSlotted, slottedText } from './slotted-notes.js';
import { UserError } from './store/store-error.js';

export const AWARENESS_CATEGORIES = ['task', 'action', 'pending', 'flag'] as const;
const MAX_ITEMS = 50;
const MINUTE_MS = 60_000;

export interface AwarenessItem {
  /** Clients of hive-mind 0.4 expect a number. */
  id: number;
  /** What a briefing shows, and `forget` takes. */
  frame_id: string;
  category: string;
  content: string;
  priority: number;
  expires_at: string | null;
  created_at: string;
}

export interface NewAwareness {
  category: (typeof AWARENESS_CATEGORIES)[number];
  content: string;
  priority: number;
  ttl_minutes?: number;
}

function itemOf(note: Pick<MemoryRecord, 'id' | 'content' | 'labels' | 'created_at'>): AwarenessItem {
  return {
    id: createHash('sha256').update(note.id).digest().readUInt32BE() >>> 1,
    frame_id: note.id,
    category: note.labels?.kind ?? '',
    content: slottedText(note),
    priority: priorityOf(note),
    expires_at: note.labels?.expires_at ?? null,
    created_at: note.created_at,
  };
}

/** Most pressing first. */
export function listAwareness(memory: Memory, project: Project): AwarenessItem[] {
  return awarenessNotes(slottedNotes(memory.shelvesFor(project, { personal: false }))).map(itemOf);
}

export function clearAwareness(memory: Memory, items: AwarenessItem[]): void {
  removeSlotted(
    memory,
    items.map(({ frame_id }) => ({ id: frame_id })),
  );
}

/** Setting an item again is how its priority and its time are changed. */
export function setAwareness(
  memory: Memory,
  project: Project,
  item: NewAwareness,
  source: string,
): AwarenessItem {
  const { category, content, priority, ttl_minutes: minutes } = item;
  const items = listAwareness(memory, project);
  const same = items.filter(
    (other) => other.category === category && other.content === redact(content).trim(),
  );
  if (items.length - same.length >= MAX_ITEMS)
    throw new UserError(`This project has ${MAX_ITEMS} items already. Clear those that are done.`);

  const lapse = minutes
    ? { expires_at: new Date(Date.now() + minutes * MINUTE_MS).toISOString() }
    : undefined;
  const labels = { priority: String(priority), ...lapse };
  const frame = saveSlotted(memory, {
    slot: 'awareness',
    kind: category,
    text: content,
    project,
    source,
    labels,
  });
  clearAwareness(memory, same);
  removeLapsed(memory);
  return itemOf({ ...frame, labels: frame.metadata.labels, created_at: frame.metadata.timestamp_iso });
}
