import { encodeProjectNote, frameInSession, type Memory, save, UserError } from '@hive-mind/core';
import {
  clip,
  IMPORTANCE_LEVELS,
  noteFrameId,
  type Project,
  type SealedFrame,
  scrub,
} from '@hive-mind/shim-core/internal';
import * as z from 'zod/mini';
import { workspaceForSaving } from './guards.js';
import { type Prefixed, splitPrefix } from './hm-prefix.js';
import { PROVENANCES } from './shown.js';
import { defineTool, described, sourceOf, workspaceArgument } from './tool.js';

const MAX_NAME_CHARS = 128;
const ECHOED_CHARS = 2000;

const asName = (text: string) => clip(scrub(text), MAX_NAME_CHARS);

/** The note as the message of a session that its prefix says it is. */
function placed(
  memory: Memory,
  project: Project,
  note: SealedFrame,
  { fields, role }: Prefixed,
): SealedFrame {
  const scope = asName(fields.session ?? '');
  // A reply is filed with its prompt, so a parent in another project would be a way into that one.
  const shelves = fields.parent ? memory.shelvesFor(project, { personal: false }) : [];
  const parent = frameInSession(shelves, fields.parent ?? '', 0)?.record.id;
  const turn = [note.metadata.project, scope, role, parent].join(' ');
  return { ...note, scope, role, parent, id: role === 'note' ? note.id : noteFrameId(turn, note.content) };
}

export const saveMemory = defineTool({
  title: 'Save a memory',
  description: 'Save a decision, preference or correction for later sessions, in any agent.',
  annotations: { idempotentHint: true },
  core: true,
  input: z.object({
    content: described(z.string(), 'A sentence or two that make sense without this conversation.'),
    importance: described(
      z._default(z.enum(IMPORTANCE_LEVELS), 'normal'),
      '"critical" is for a standing rule. "temporary" stays out of briefings.',
    ),
    source: described(z._default(z.enum(PROVENANCES), 'agent_inferred'), 'How it is known.'),
    workspace: workspaceArgument,
  }),
  run({ content, importance, source, workspace }, context) {
    const { caller } = context;
    const memory = context.memory();
    const project = workspaceForSaving(context, workspace);
    const prefixed = splitPrefix(content);
    const { src, event, project: named } = prefixed.fields;
    const note = encodeProjectNote(memory, {
      text: prefixed.text,
      source: src ? asName(src) : sourceOf(caller),
      project,
      importance,
      cwd: project === context.project ? caller.cwd : undefined,
      labels: { provenance: source, ...(event && { event }), ...(named && { project: named }) },
    });
    const frame = placed(memory, project, note, prefixed);
    const { id, saved, reason } = save(memory, frame);
    if (!saved) throw new UserError(reason);
    // With a reason, the store could not be reached and the frame waits in the spool.
    const stored = reason ? undefined : memory.find(id)?.record;
    return {
      id,
      content: clip(frame.content, ECHOED_CHARS),
      importance,
      source: stored?.labels?.provenance ?? source,
      created_at: stored?.created_at ?? frame.metadata.timestamp_iso,
      workspace: frame.metadata.project,
      note: reason,
    };
  },
});
