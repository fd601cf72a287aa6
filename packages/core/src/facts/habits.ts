// Counts requests by session. It reads no frame's text, since a briefing cannot wait for hundreds.
import type { Span } from '@hive-mind/shim-core/internal';
import type { View } from '../memory.js';
import { RECALLABLE } from '../store/readable.js';
import { LIST, type Store } from '../store/store.js';

/** A request counts once it has been typed in this many sessions. */
export const HABIT_SESSIONS = 3;
const LATEST_REQUESTS = 1500;
const SAYINGS_PER_HABIT = 20;

interface Typed extends Span {
  store: Store;
  frame: number;
  /** The frame's. */
  id: string;
  nth: number;
  key: string;
  at: number;
}

export interface Habit {
  /** One for each session, newest first. */
  sayings: Typed[];
  /** A request is worded in many ways, and the shortest says least besides. */
  plainest: Typed;
}

const REQUESTS = `facts WHERE frame >> 32 IN ${LIST} AND kind = 'request' AND scripted = 0`;
const REPEATED = `WITH latest AS MATERIALIZED (SELECT frame, nth, key, session FROM ${REQUESTS} ORDER BY at DESC LIMIT ${LATEST_REQUESTS}),
  repeated AS (SELECT key FROM latest GROUP BY key HAVING count(DISTINCT session) >= ${HABIT_SESSIONS}
    ORDER BY count(DISTINCT session) DESC LIMIT CAST(?2 AS INTEGER)),
  sayings AS MATERIALIZED (SELECT x.frame, x.nth, x.key, x.start, x.end, x.at, min(x.end - x.start)
    FROM latest JOIN facts x USING (frame, nth) WHERE latest.key IN repeated GROUP BY x.key, x.session
    ORDER BY x.at DESC LIMIT CAST(?2 * ${SAYINGS_PER_HABIT} AS INTEGER))
  SELECT json_group_array(json_object('frame', frame, 'id', f.id, 'nth', nth, 'key', key, 'start', start, 'end', end, 'at', at))
  FROM sayings CROSS JOIN frames f ON f.no = frame WHERE ${RECALLABLE}`;

const lengthOf = ({ start, end }: Span) => end - start;
const isSame = (a: Typed, b: Typed) => a.id === b.id && a.start === b.start;

/** One sentence has several keys, and habits that are mostly the same sentences are one. */
function isWithin({ sayings, plainest }: Habit, other: Habit): boolean {
  const shared = sayings.filter((one) => other.sayings.some((each) => isSame(one, each)));
  return isSame(plainest, other.plainest) || shared.length > sayings.length / 2;
}

/** Most often first. */
export function repeatedRequests(views: View[], most: number): Habit[] {
  const all = views.flatMap(({ store, projects }) => {
    const rows: Omit<Typed, 'store'>[] = JSON.parse(
      store.value(REPEATED, JSON.stringify(projects), most) ?? '[]',
    );
    return rows.map((row) => ({ ...row, store }));
  });
  all.sort((a, b) => b.at - a.at);
  const habits = [...new Set(all.map(({ key }) => key))]
    .map((key) => all.filter((each) => each.key === key))
    .filter((sayings) => sayings.length >= HABIT_SESSIONS)
    .sort((a, b) => b.length - a.length)
    .map((sayings) => ({
      sayings,
      plainest: sayings.reduce((best, each) => (lengthOf(each) < lengthOf(best) ? each : best)),
    }));
  return habits.filter((habit, at) => !habits.slice(0, at).some((other) => isWithin(habit, other)));
}
