// The passages of a host's own memory files. They are that host's, have no session, and name their file in a label.
import { relative, sep } from 'node:path';
import { keysOf, type SealedFrame, shortHash } from '@hive-mind/shim-core/internal';
import { IS_MIRROR } from '../context/audience.js';
import type { Memory } from '../memory.js';
import { LIST } from '../store/store.js';
import { removeMany } from '../upkeep/remove.js';
import type { Ingested, Intake } from './intake.js';
import { addPassages, type HeldPassage, planAdditions } from './passages.js';

/** Those that came from another machine are not marked as mirrors, and are that machine's to remove. */
const HELD = `SELECT f.id, f.content, f.labels ->> 'mirror_path' AS path
  FROM sessions s JOIN frames f ON f.session = s.no JOIN projects p ON p.no = s.project
  WHERE s.id = '' AND s.host = ? AND f.kind = 'passage' AND ${IS_MIRROR}`;

/** The label `mirror_path`. A label is synced, so each name in it is a hash. A folder's is the start of its files'. */
export function mirrorPath(root: string, path: string): string {
  const names = [root, ...relative(root, path).split(sep).filter(Boolean)];
  return names.map((name) => shortHash('mirror', name)).join(' ');
}

/** For passages of one file and project. With `isBarred`, those that are held stay, and none is added. */
export function storeMirrored(intake: Intake, passages: SealedFrame[], isBarred = false): Ingested[] {
  const [first] = passages;
  if (!first) return [];
  const { project, labels: { mirror_path: path = '' } = {} } = first.metadata;
  const keys = JSON.stringify(keysOf(intake.memory.settings, project));
  const held = intake.consulted.flatMap((store) =>
    store.all<HeldPassage>(`${HELD} AND path = ? AND p.key IN ${LIST}`, first.source, path, keys),
  );
  const planned = planAdditions(intake.consulted, passages, held, [path]);
  if (!isBarred) return addPassages(intake, planned);
  return planned.map(({ id, outcome }) => ({ id, outcome: outcome === 'added' ? 'removed' : outcome }));
}

/** A host's memory folder, once all of it has been read. The paths are from `mirrorPath`. */
export interface MirroredFolder {
  host: string;
  root: string;
  /** The files and folders that could not be read, and keep their passages. */
  unread: string[];
}

/** Takes out, from every store, the passages that the folder no longer holds. */
export function pruneMirrored(
  memory: Memory,
  { host, root, unread }: MirroredFolder,
  current: Set<string>,
): void {
  for (const store of memory.existing()) {
    const stale = store
      .all<{ id: string; path: string | null }>(HELD, host)
      .filter(
        ({ id, path }) =>
          !current.has(id) && path?.startsWith(root) && !unread.some((start) => path.startsWith(start)),
      )
      .map(({ id }) => id);
    if (stale.length > 0) removeMany(memory, store, stale, 'replaced');
  }
}
