import { projectOfFrame, REASONS, type SealedFrame, writeToSpool } from '@hive-mind/shim-core/internal';
import type { Memory } from '../memory.js';
import { StoreError } from '../store/store-error.js';
import { tombstoneOf } from '../store/tombstones.js';
import { drain } from './drain.js';

export interface Saved {
  id: string;
  saved: boolean;
  /** Why it was not saved, or why it is still waiting in the spool. */
  reason?: string;
}

/** Saves through the spool, as hooks do, so a store that is locked or damaged loses nothing. */
export function save(memory: Memory, frame: SealedFrame): Saved {
  const { id } = frame;
  const project = projectOfFrame(frame);
  if (!frame.content) return { id, saved: false, reason: 'There is no text to save.' };
  const refusal = memory.policy.whyNotStore({ project, folder: frame.metadata.cwd });
  if (refusal) return { id, saved: false, reason: REASONS[refusal] };

  writeToSpool(memory.dataDir, {
    kind: 'frame',
    frame,
    store: memory.options.store && memory.pathFor(project),
  });
  try {
    drain(memory);
    if (!memory.existing().some((store) => tombstoneOf(store, id))) return { id, saved: true };
    return {
      id,
      saved: false,
      reason:
        'This exact text was forgotten earlier, or has expired. Only the user can save it again, with `remember`.',
    };
  } catch (error) {
    if (!(error instanceof StoreError)) throw error;
    return { id, saved: true, reason: `It waits in the spool: ${error.message}` };
  }
}
