import { noteFrameId, SAVED_BY_USER } from '@hive-mind/shim-core/internal';
import type { Memory } from '../memory.js';
import { encodeProjectNote } from '../projects/notes.js';
import { UserError } from '../store/store-error.js';
import { setPinned } from '../upkeep/pins.js';
import { type Saved, save } from './save.js';

/** Records the user's correction, which stands in the place of frame `id` from now on, with its importance and its pin. */
export function correct(memory: Memory, id: string, text: string, source: string): Saved {
  const { record } = memory.require(id);
  const project = { key: record.project, root: record.project_root };
  const importance = record.importance === 'critical' ? 'critical' : 'important';

  const note = encodeProjectNote(memory, {
    kind: 'correction',
    ...SAVED_BY_USER,
    text,
    source,
    project,
    cwd: record.cwd,
    importance,
  });
  if (note.content === record.content) throw new UserError(`That is what ${id} says already.`);

  // The same words may be a note too, or correct another frame.
  const saved = save(memory, { ...note, id: noteFrameId(`corrects ${id}`, note.content), parent: id });
  if (record.pinned && memory.find(saved.id)) {
    setPinned(memory, id, false);
    setPinned(memory, saved.id, true);
  }
  return saved;
}
