// Reads what replaces what. Briefing, recall, search, the wiki and the console all ask here.
import type { Kind, MemoryRecord } from '@hive-mind/shim-core/internal';
import type { View } from '../memory.js';
import { byTime, recordsNumbered } from '../store/frames.js';
import { RECALLABLE } from '../store/readable.js';
import { LIST } from '../store/store.js';

/** The frame that stands in another's place now. */
export interface StandIn {
  record: MemoryRecord;
  /** Where it says so. */
  start: number;
  /** Where the words that gave way begin, if they are not all of the earlier frame. */
  oldStart?: number;
}

export interface Replaceable extends Pick<MemoryRecord, 'id' | 'kind' | 'turn'> {
  /** Asks about this one of its facts, and not about any. */
  key?: string;
}

interface Replacement extends StandIn {
  old: string;
  key: string;
  takesTurn: number;
}

const MAX_CHAIN = 8;
const ANSWERING: Kind[] = ['reply', 'plan', 'recap'];

const REPLACEMENTS = `SELECT r.old, r.key, r.takes_turn AS takesTurn, r.frame, r.start,
    (SELECT x.start FROM frames o JOIN facts x ON x.frame = o.no WHERE o.id = r.old AND x.key = r.key AND NOT r.takes_turn) AS oldStart
  FROM replacements r JOIN frames f ON f.no = r.frame WHERE r.old IN ${LIST} AND r.frame >> 32 IN ${LIST} AND ${RECALLABLE}`;

function replacementsOf(views: View[], frames: Replaceable[]): Replacement[] {
  const ids = JSON.stringify(frames.flatMap(({ id, turn = id }) => [id, turn]));
  return views
    .filter(({ store }) => store.value(`SELECT 1 FROM replacements WHERE old IN ${LIST}`, ids))
    .flatMap(({ store, projects }) =>
      store
        .all<Omit<Replacement, 'record'> & { frame: number }>(REPLACEMENTS, ids, JSON.stringify(projects))
        .flatMap((row) =>
          recordsNumbered(store, [row.frame]).map((record) => ({
            ...row,
            record,
            oldStart: row.oldStart ?? undefined,
          })),
        ),
    )
    .sort((a, b) => Number(b.key === '') - Number(a.key === '') || byTime(b.record, a.record));
}

function replaces({ old, key, takesTurn, record }: Replacement, frame: Replaceable): boolean {
  if (old === frame.id) return !key || !frame.key || key === frame.key;
  return (
    old === frame.turn && takesTurn === 1 && ANSWERING.includes(frame.kind) && record.turn !== frame.turn
  );
}

/** For each of `frames` that has been replaced, what stands now. A correction comes before any other. */
export function standInsOf<Frame extends Replaceable>(
  views: View[],
  frames: Frame[],
  steps = MAX_CHAIN,
): Map<Frame, StandIn> {
  const all = frames.length > 0 && steps > 0 ? replacementsOf(views, frames) : [];
  const next = frames.flatMap((frame) => {
    const found = all.find((replacement) => replaces(replacement, frame));
    return found ? [{ frame, found }] : [];
  });
  if (next.length === 0) return new Map();
  const further = standInsOf(views, [...new Set(next.map(({ found }) => found.record))], steps - 1);
  return new Map(
    next.map(({ frame, found }) => [
      frame,
      { ...(further.get(found.record) ?? found), oldStart: found.oldStart },
    ]),
  );
}
