import { identityNotes, nameAndText, notesOfKind } from '@hive-mind/core';
import {
  clearNotes,
  defineTool,
  described,
  editableWorkspace,
  saveNamedNote,
  shortText,
  sourceOf,
  type ToolContext,
} from '@hive-mind/kit/tools';
import { PERSONAL, redact } from '@hive-mind/shim-core/internal';
import * as z from 'zod/mini';

export const IDENTITY_FIELDS = [
  'name',
  'role',
  'department',
  'personality',
  'capabilities',
  'system_prompt',
] as const;

type Identity = Partial<Record<(typeof IDENTITY_FIELDS)[number] | 'updated_at', string>> & {
  configured: boolean;
};

const personalViews = ({ memory }: ToolContext) => memory().viewsOf({ key: PERSONAL });

/** It is kept as a personal note for each field. */
export function identityFor(context: ToolContext): Identity {
  const notes = identityNotes(personalViews(context));
  if (!notes[0]) return { configured: false };
  const texts = new Map(notes.map(nameAndText));
  const fields = IDENTITY_FIELDS.map((name) => [name, texts.get(name) ?? '']);
  return { configured: true, ...Object.fromEntries(fields), updated_at: notes[0].created_at };
}

function changeField(context: ToolContext, name: string, text: string): void {
  const earlier = notesOfKind(personalViews(context), 'identity').filter(
    (note) => nameAndText(note)[0] === name,
  );
  if (earlier[0] && nameAndText(earlier[0])[1] === redact(text)) return;
  const source = sourceOf(context.caller);
  if (text)
    saveNamedNote(context.memory(), { kind: 'identity', name, text, source, project: { key: PERSONAL } });
  const earlierIds = earlier.map(({ id }) => id);
  clearNotes(context.memory(), earlierIds);
}

const field = (description: string) => described(z.optional(shortText(2000)), description);

export const getIdentity = defineTool({
  title: 'Read the identity',
  description: 'Read who the user is, and how they like to work.',
  annotations: { readOnlyHint: true },
  input: z.object({}),
  run: (_, context) => identityFor(context),
});

export const setIdentity = defineTool({
  title: 'Set the identity',
  description:
    'Record what the user has said about themselves. Every new session in every project is told. A field that is left out stays, and an empty one is removed.',
  annotations: { destructiveHint: true, idempotentHint: true },
  input: z.object({
    name: field('What to call the user.'),
    role: field('Their job.'),
    department: field('Their team.'),
    personality: field('How they like to communicate.'),
    capabilities: field('What they know well.'),
    system_prompt: field('How they want agents to work.'),
  }),
  run(changes, context) {
    editableWorkspace(context);
    const action = identityFor(context).configured ? 'updated' : 'created';
    for (const [name, text] of Object.entries(changes))
      if (text !== undefined) changeField(context, name, text.trim());
    const { name = '', role = '', department = '' } = identityFor(context);
    return { action, name, role, department };
  },
});
