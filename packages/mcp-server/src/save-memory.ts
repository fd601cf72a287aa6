import { encodeProjectNote, save, UserError } from '@hive-mind/core';
import {
  agentSaving,
  defineTool,
  described,
  workspaceArgument,
  workspaceForSaving,
} from '@hive-mind/kit/tools';
import { clip, IMPORTANCE_LEVELS } from '@hive-mind/shim-core/internal';
import * as z from 'zod/mini';
import { PROVENANCES } from './shown.js';

const ECHOED_CHARS = 2000;

export const saveMemory = defineTool({
  title: 'Save a memory',
  description: 'Save a decision, preference or correction for later sessions, in any agent.',
  annotations: { idempotentHint: true },
  core: true,
  input: z.object({
    content: described(z.string(), 'A sentence or two that make sense without this conversation.'),
    importance: described(
      z._default(z.enum(IMPORTANCE_LEVELS), 'normal'),
      '"critical" is for what must not be missed. "temporary" stays out of briefings.',
    ),
    source: described(z._default(z.enum(PROVENANCES), 'agent_inferred'), 'How it is known.'),
    workspace: workspaceArgument,
  }),
  run({ content, importance, source, workspace }, context) {
    const memory = context.memory();
    const project = workspaceForSaving(context, workspace);
    const frame = encodeProjectNote(memory, {
      ...agentSaving(context, project),
      text: content,
      importance,
      labels: { provenance: source },
    });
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
