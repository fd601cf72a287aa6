// The pins, rules and decisions that a briefing draws on.
import type { MemoryRecord } from '@hive-mind/shim-core/internal';
import type { Memory, View } from '../memory.js';
import { isSameTurn, lastOf, loadTurns } from '../search/indexed-frames.js';
import { rangesOf } from '../search/postings.js';
import { findReplacements, latestWithdrawals } from '../search/replacements.js';
import { byTime, recordsNumbered, selectRecords } from '../store/frames.js';
import { RECALLABLE } from '../store/readable.js';
import { LIST } from '../store/store.js';
import { IS_MIRROR } from './audience.js';

/** Rules would otherwise crowd out every decision. Those left over fill any room at the end. */
export const RULES_FIRST = 8;

export interface InForce {
  record: MemoryRecord;
  /** The id of the frame whose place it took. */
  replaces?: string;
}

interface Standing {
  rules: InForce[];
  decisions: InForce[];
  /** The frames of the turns that gave way. */
  replaced: Set<string>;
}

export function pinnedRecords(views: View[]): MemoryRecord[] {
  const query = `SELECT no FROM frames f INDEXED BY frames_pinned WHERE pinned AND no >> 32 IN ${LIST} AND ${RECALLABLE}`;
  return views
    .flatMap(({ store, projects }) => recordsNumbered(store, store.numbers(query, JSON.stringify(projects))))
    .sort((a, b) => byTime(b, a));
}

/** Each project's newest `limit` rules and decisions, newest first. One that was reversed gives way to its reversal. */
export function inForce(
  views: View[],
  { host, scripted, limit }: { host: string; scripted: number; limit: number },
): Standing {
  const query = `SELECT f.no FROM frames f JOIN sessions s ON s.no = f.session
    WHERE f.no >> 32 = ? AND f.standing = ? AND f.scripted = ? AND NOT (s.host = ? AND ${IS_MIRROR})
      AND ${RECALLABLE} ORDER BY f.created_at DESC LIMIT CAST(? AS INTEGER)`;
  const turns = views.flatMap(({ store, projects }) =>
    loadTurns(
      store,
      projects.flatMap((project) => {
        const rules = store.numbers(query, project, 'rule', scripted, host, limit);
        // Each is checked for a reversal, so no more are read than could be shown.
        const room = limit - Math.min(rules.length, RULES_FIRST);
        const decisions = store.numbers(query, project, 'decision', scripted, host, room);
        return [...rules.slice(0, limit - decisions.length), ...decisions];
      }),
    ),
  );
  const found: Standing = { rules: [], decisions: [], replaced: new Set() };
  if (turns.length === 0) return found;

  const ranges = rangesOf(views);
  const suspects = [...turns, ...latestWithdrawals(ranges)];
  const replacements = findReplacements(ranges, turns, () => suspects);
  for (const { frames } of replacements.keys()) for (const { id } of frames) found.replaced.add(id);
  for (const { frame } of turns)
    if (frame.kind === 'correction' && frame.parent) found.replaced.add(frame.parent);
  const current = turns
    .map((turn) => {
      const later = replacements.get(turn);
      const stated = later && (turns.find((other) => isSameTurn(other, later))?.frame ?? lastOf(later));
      const frame = stated ?? turn.frame;
      const kind = frame.standing ?? turn.frame.standing;
      return { store: (later ?? turn).store, frame, kind, replaces: later && turn.frame.id };
    })
    // Of two entries for one frame, the one that says what it replaces comes first.
    .sort((a, b) => b.frame.at - a.frame.at || Number(!a.replaces) - Number(!b.replaces));

  const records = new Map(
    views.flatMap(({ store }) => {
      const numbers = current.filter((entry) => entry.store === store).map(({ frame }) => frame.no);
      return recordsNumbered(store, numbers).map((record) => [record.id, record]);
    }),
  );
  for (const { frame, kind, replaces } of current) {
    const record = records.get(frame.id);
    if (record) found[kind === 'rule' ? 'rules' : 'decisions'].push({ record, replaces });
    records.delete(frame.id);
  }
  return found;
}

/** The rules and decisions of some of a host's sessions, oldest first. */
export function decisionsOf(memory: Memory, host: string, sessionIds: string[]): MemoryRecord[] {
  const clauses = `WHERE s.id IN ${LIST} AND s.host = ? AND f.standing IS NOT NULL`;
  return memory
    .existing()
    .flatMap((store) => selectRecords(store, clauses, JSON.stringify(sessionIds), host))
    .sort(byTime);
}
