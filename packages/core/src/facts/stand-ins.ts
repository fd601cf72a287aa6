// Reads what replaces what. Briefing, recall, search, the wiki and the console all ask here.
import type { Kind, MemoryRecord, Span } from '@hive-mind/shim-core/internal';
import type { View } from '../memory.js';
import { byTime, recordsNumbered } from '../store/frames.js';
import { RECALLABLE } from '../store/readable.js';
import { LIST } from '../store/store.js';
import { learnedKey } from './learned.js';
import { verdictsIn } from './verdicts.js';

/** The frame that stands in another's place now. */
export interface StandIn {
  record: MemoryRecord;
  /** Where it says so. */
  start: number;
  /** Where the words that gave way begin, if they are not all of the earlier frame. */
  oldStart?: number;
  /** If the user only edited rules in the earlier frame, where those are. The rest of it still holds. */
  edited?: Span;
}

export interface Replaceable
  extends Pick<MemoryRecord, 'id' | 'kind' | 'turn' | 'parent' | 'content' | 'created_at'> {
  /** Asks about this one of its facts, and not about any. */
  key?: string;
  /** Of its edited rules, only the one that begins here counts. */
  factStart?: number;
}

interface Replacement extends StandIn {
  old: string;
  key: string;
  takesTurn: number;
}

const MAX_CHAIN = 8;
const ANSWERING: Kind[] = ['reply', 'plan', 'recap', 'fact'];

const REPLACEMENTS = `SELECT r.old, r.key, r.takes_turn AS takesTurn, r.frame, r.start,
    x.start AS oldStart, x.end AS oldEnd
  FROM replacements r JOIN frames f ON f.no = r.frame
    LEFT JOIN facts x ON x.frame = (SELECT no FROM frames WHERE id = r.old) AND x.key = r.key AND NOT r.takes_turn
  WHERE r.old IN ${LIST} AND r.frame >> 32 IN ${LIST} AND ${RECALLABLE}`;

type Row = Omit<Replacement, 'record'> & { frame: number; oldEnd?: number };

/** It is of every saying of a learned fact, and so has that fact's key in the place of a frame's id. */
const namesLearnedFact = ({ old, key }: Pick<Replacement, 'old' | 'key'>) => old === key;

/** An edit holds by the verdict that came with it. A model replaces only a model's words, until the user accepts its own. */
function inEffect(views: View[], all: Replacement[]): Replacement[] {
  if (!all.some(({ edited, record }) => edited || record.kind === 'fact')) return all;
  const verdicts = verdictsIn(views);
  const statusOf = (key: string) => verdicts.get(key)?.labels?.status;
  return all.filter(({ edited, old, key, record }) => {
    if (record.kind !== 'fact') return !edited || (statusOf(key) ?? 'active') !== 'active';
    const own = statusOf(learnedKey(record));
    return own ? own !== 'dismissed' : namesLearnedFact({ old, key }) && statusOf(key) !== 'active';
  });
}

/** Whatever a replacement may know it by. */
function namesOf(frame: Replaceable): string[] {
  const { id, turn = id, parent = id } = frame;
  return frame.kind === 'fact' ? [id, turn, parent, learnedKey(frame)] : [id, turn];
}

function replacementsOf(views: View[], frames: Replaceable[]): Replacement[] {
  const ids = JSON.stringify(frames.flatMap(namesOf));
  return views
    .filter(({ store }) => store.value(`SELECT 1 FROM replacements WHERE old IN ${LIST}`, ids))
    .flatMap(({ store, projects }) =>
      store.all<Row>(REPLACEMENTS, ids, JSON.stringify(projects)).flatMap((row) =>
        recordsNumbered(store, [row.frame]).map((record) => ({
          ...row,
          record,
          oldStart: row.oldStart ?? undefined,
          edited:
            record.labels?.edits === row.key ? { start: row.oldStart ?? 0, end: row.oldEnd ?? 0 } : undefined,
        })),
      ),
    )
    .sort((a, b) => Number(b.key === '') - Number(a.key === '') || byTime(b.record, a.record));
}

function replaces({ old, key, takesTurn, record, edited }: Replacement, frame: Replaceable): boolean {
  if (edited && frame.factStart !== undefined && frame.factStart !== edited.start) return false;
  if (old === frame.id) return !key || !frame.key || key === frame.key;
  if (namesLearnedFact({ old, key }))
    return frame.kind === 'fact' && key === learnedKey(frame) && record.created_at >= frame.created_at;
  // A fact goes with the words that it was learned from.
  if (frame.kind === 'fact' && old === frame.parent && !key) return true;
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
  const all = frames.length > 0 && steps > 0 ? inEffect(views, replacementsOf(views, frames)) : [];
  const next = frames.flatMap((frame) => {
    const own = all.filter((replacement) => replaces(replacement, frame));
    const found = (frame.key ? undefined : own.find(({ edited }) => !edited)) ?? own[0];
    if (!found) return [];
    const edits = own.flatMap(({ edited }) => edited ?? []);
    const edited = found.edited && {
      start: Math.min(...edits.map(({ start }) => start)),
      end: Math.max(...edits.map(({ end }) => end)),
    };
    return [{ frame, found, edited, later: { ...found.record, factStart: found.start } }];
  });
  if (next.length === 0) return new Map();
  const further = standInsOf(
    views,
    next.map(({ later }) => later),
    steps - 1,
  );
  return new Map(
    next.map(({ frame, found, edited, later }) => [
      frame,
      { ...(further.get(later) ?? found), oldStart: found.oldStart, edited },
    ]),
  );
}
