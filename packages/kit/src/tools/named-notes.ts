import { randomUUID } from 'node:crypto';
import { type Memory, removeFrames, save, UserError } from '@hive-mind/core';
import {
  encodeNote,
  type Note,
  noteFrameId,
  type Project,
  redact,
  SAVED_BY_AGENT,
  type SealedFrame,
} from '@hive-mind/shim-core/internal';
import { sourceOf, type ToolContext } from './tool.js';

export interface NamedNote extends Pick<Note, 'text' | 'project' | 'cwd' | 'source' | 'labels'> {
  kind: 'identity' | 'awareness' | 'workspace';
  /** An identity's field, or a category of awareness. */
  name: string;
}

/** Only tools write these. */
export function saveNamedNote(memory: Memory, { name, text, ...note }: NamedNote): SealedFrame {
  if (!redact(text).trim()) throw new UserError('There is no text to save.');
  const encoded = encodeNote({
    ...note,
    ...SAVED_BY_AGENT,
    text: `${name}: ${redact(text)}`,
    importance: 'normal',
  });
  // A task that was cleared may come up again, and the tombstone of the first must not keep it out.
  const frame = { ...encoded, id: noteFrameId(randomUUID(), encoded.content) };
  const { saved, reason } = save(memory, frame);
  if (!saved) throw new UserError(reason);
  return frame;
}

export function clearNotes(memory: Memory, ids: string[]): void {
  for (const id of ids) {
    const store = memory.find(id)?.store;
    if (store) removeFrames(memory, store, [id], 'cleared');
  }
}

/** Who saves, and from where. The folder is kept, since it may be excluded later. */
export const agentSaving = ({ caller, project: own }: ToolContext, project: Project) => ({
  ...SAVED_BY_AGENT,
  source: sourceOf(caller),
  project,
  cwd: project.key === own.key ? caller.cwd : undefined,
});
