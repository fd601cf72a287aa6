// Who the user is: a personal note for each field.
import { type MemoryRecord, PERSONAL, redact } from '@hive-mind/shim-core/internal';
import { identityNotes, inSlot, slottedNotes } from './context/slots.js';
import type { Memory } from './memory.js';
import { removeSlotted, saveSlotted, slottedText } from './slotted-notes.js';

export const IDENTITY_FIELDS = [
  'name',
  'role',
  'department',
  'personality',
  'capabilities',
  'system_prompt',
] as const;

export type IdentityFields = Partial<Record<(typeof IDENTITY_FIELDS)[number], string>>;

export interface Identity extends IdentityFields {
  configured: boolean;
  updated_at?: string;
}

const personalNotes = (memory: Memory): MemoryRecord[] => slottedNotes(memory.shelvesFor({ key: PERSONAL }));

export function readIdentity(memory: Memory): Identity {
  const notes = identityNotes(personalNotes(memory));
  if (!notes[0]) return { configured: false };
  const fields = IDENTITY_FIELDS.map((field) => {
    const note = notes.find(({ labels }) => labels?.kind === field);
    return [field, note ? slottedText(note) : ''];
  });
  return { configured: true, ...Object.fromEntries(fields), updated_at: notes[0].created_at };
}

/** A field that is left out stays, and an empty one is removed. */
export function changeIdentity(memory: Memory, changes: IdentityFields, source: string): void {
  const notes = inSlot(personalNotes(memory), 'identity');
  for (const kind of IDENTITY_FIELDS) {
    const text = changes[kind]?.trim();
    const earlier = notes.filter(({ labels }) => labels?.kind === kind);
    if (text === undefined || (earlier[0] && slottedText(earlier[0]) === redact(text))) continue;
    if (text) saveSlotted(memory, { slot: 'identity', kind, text, source, project: { key: PERSONAL } });
    removeSlotted(memory, earlier);
  }
}
