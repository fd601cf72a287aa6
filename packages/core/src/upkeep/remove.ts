import { REVISED } from '../ingest/write-frame.js';
import type { DataFolder } from '../memory.js';
import { rebuildIndex, unindexFrame } from '../search/term-index.js';
import { frameRange, lastFrameNo } from '../store/projects.js';
import { DOCUMENT_HOST } from '../store/sessions.js';
import type { Store } from '../store/store.js';
import { addTombstone, type TombstoneReason, untitledSessionId } from '../store/tombstones.js';
import { givePinBack, heirsOfPins } from './pin-heirs.js';

/** Erasing words one by one rewrites a page for each. Past this many frames, a new index is quicker. */
const REBUILD_FROM_FRAMES = 2000;

interface Removal {
  /** A caller that is about to rebuild the index can skip this. */
  unindex?: boolean;
  /** When the user forgot those whose removal is only now carried out here, such as after a sync. */
  forgottenAt?: Map<string, number>;
}

/** `removeFrames` for a command, which may hold the lock for as long as it takes. */
export function removeMany(
  memory: Pick<DataFolder, 'features'>,
  store: Store,
  ids: string[],
  reason: TombstoneReason,
  { forgottenAt }: Pick<Removal, 'forgottenAt'> = {},
): number {
  const rebuild = ids.length >= REBUILD_FROM_FRAMES;
  return store.transaction(() => {
    const removed = removeFrames(memory, store, ids, reason, { unindex: !rebuild, forgottenAt });
    if (removed > 0 && rebuild) rebuildIndex(store);
    return removed;
  });
}

/** A chat's title is made from its first prompt, so it goes when that does. */
function dropTitle(store: Store, { session, at }: { session: number; at: number }): void {
  const chat = store.get<{ host: string; id: string }>(
    `SELECT host, id FROM sessions WHERE no = ?1 AND host <> '${DOCUMENT_HOST}'
       AND NOT EXISTS (SELECT 1 FROM frames WHERE session = ?1 AND created_at < ?2)`,
    session,
    at,
  );
  if (!chat) return;
  addTombstone(store, untitledSessionId(chat.host, chat.id), 'withheld');
  store.run(
    `UPDATE frames SET labels = nullif(json_remove(labels, '$.title'), '{}'), ${REVISED}
     WHERE session = ? AND labels ->> 'title' IS NOT NULL`,
    Date.now(),
    session,
  );
}

/** The one way out of a store. */
export function removeFrames(
  { features }: Pick<DataFolder, 'features'>,
  store: Store,
  ids: string[],
  reason: TombstoneReason,
  { unindex = true, forgottenAt }: Removal = {},
): number {
  return store.transaction(() => {
    const sessions = new Set<number>();
    const projects = new Set<number>();
    const heirs = heirsOfPins(store, ids).filter(({ pinned }) => pinned || reason === 'forgotten');
    let removed = 0;
    for (const id of ids) {
      const frame = store.get<{
        no: number;
        session: number;
        project: number;
        changed: number;
        at: number;
        titled: number;
      }>(
        `DELETE FROM frames WHERE id = ?
         RETURNING no, session, no >> 32 AS project, max(created_at, revised_at, pinned_at) AS changed,
           created_at AS at, labels ->> 'title' IS NOT NULL AS titled`,
        id,
      );
      // The frame may have come from a machine whose clock is ahead.
      addTombstone(store, id, reason, Math.max(Date.now(), (frame?.changed ?? 0) + 1));
      if (!frame) continue;
      if (unindex) unindexFrame(store, frame.no);
      if (frame.titled && reason === 'forgotten') dropTitle(store, frame);

      sessions.add(frame.session);
      projects.add(frame.project);
      removed++;
    }
    for (const heir of heirs) givePinBack(store, heir, forgottenAt?.get(heir.correction));
    for (const feature of features) feature.onRemoval?.(store, { projects: [...projects], ids, reason });
    // A folder's name can say as much as a frame does.
    for (const no of sessions) {
      store.run(
        'DELETE FROM sessions WHERE no = ? AND NOT EXISTS (SELECT 1 FROM frames WHERE session = sessions.no)',
        no,
      );
    }
    for (const project of projects) {
      if (lastFrameNo(store, project) === frameRange(project)[0])
        store.run('DELETE FROM sessions WHERE project = ?', project);
    }
    store.run('DELETE FROM projects WHERE NOT EXISTS (SELECT 1 FROM sessions WHERE project = projects.no)');
    return removed;
  });
}
