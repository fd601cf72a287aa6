import type { MemoryRecord } from '@hive-mind/shim-core/internal';
import { type FactStatus, Facts } from '../facts/read.js';
import { listRules } from '../facts/rules.js';
import type { Memory, View } from '../memory.js';
import { iterateRecords } from '../store/frames.js';
import { allProjectRows, frameRange, IN_RANGE } from '../store/projects.js';
import { LIST } from '../store/store.js';
import type { TombstoneReason } from '../store/tombstones.js';

export const isoTime = (time: number): string => new Date(time).toISOString();

// Of the session `s`. Each is read from an index, where grouping a join would sort every frame in the store.
const FRAME_COUNT = '(SELECT count(*) FROM frames WHERE session = s.no)';
const LAST_FRAME_AT = '(SELECT max(created_at) FROM frames WHERE session = s.no)';

export interface ProjectSummary {
  project: string;
  root?: string;
  frames: number;
  sessions: number;
  last_at: string;
  store: string;
}

/** Most recently used first. */
export function listProjects(memory: Memory): ProjectSummary[] {
  type Row = { project: string; root: string | null; frames: number; sessions: number; last: number };
  return memory
    .existing()
    .flatMap((store) =>
      store
        .all<Row>(
          `WITH counted AS MATERIALIZED (SELECT project, id, ${FRAME_COUNT} AS frames, ${LAST_FRAME_AT} AS last FROM sessions s)
           SELECT p.key AS project, p.root, sum(frames) AS frames, count(DISTINCT nullif(s.id, '')) AS sessions, max(last) AS last
           FROM counted s JOIN projects p ON p.no = s.project WHERE frames > 0 GROUP BY p.key`,
        )
        .map(({ last, root, ...row }) => ({
          ...row,
          root: root ?? undefined,
          last_at: isoTime(last),
          store: store.path,
        })),
    )
    .sort((a, b) => b.last_at.localeCompare(a.last_at));
}

export interface SessionSummary {
  session_id: string;
  host: string;
  project: string;
  frames: number;
  started_at: string;
  last_at: string;
  /** Its host's name for it, or else the summary of its first message. */
  title: string;
}

/** Newest first. With `before`, those that ended before then. Many can end at one time, so a page may `skip` some. */
export function listSessions(
  views: View[],
  limit: number,
  { host = '', since = 0, before = Number.MAX_SAFE_INTEGER, skip = 0 } = {},
): SessionSummary[] {
  type Row = Omit<SessionSummary, 'started_at' | 'last_at'> & { first: number; last: number };
  return views
    .flatMap(({ store, projects }) =>
      store.all<Row>(
        `SELECT s.id AS session_id, s.host, p.key AS project,
           (SELECT count(*) FROM frames WHERE session = s.no AND kind <> 'fact') AS frames,
           (SELECT min(created_at) FROM frames WHERE session = s.no) AS first, last,
           coalesce(
             (SELECT summary FROM frames WHERE session = s.no AND +kind = 'title' ORDER BY created_at DESC, no DESC LIMIT 1),
             (SELECT summary FROM frames WHERE session = s.no ORDER BY created_at, no LIMIT 1)) AS title
         FROM (SELECT no, id, host, project, ${LAST_FRAME_AT} AS last FROM sessions s
               WHERE project IN ${LIST} AND id <> '' AND ? IN ('', host) AND last >= ? AND last < ? ORDER BY last DESC, no DESC LIMIT ?) s
         JOIN projects p ON p.no = s.project ORDER BY last DESC, s.no DESC`,
        JSON.stringify(projects),
        host,
        since,
        before,
        skip + limit,
      ),
    )
    .sort((a, b) => b.last - a.last)
    .slice(skip, skip + limit)
    .map(({ first, last, ...row }) => ({ ...row, started_at: isoTime(first), last_at: isoTime(last) }));
}

/** Every frame on the views, a project at a time, in the order stored. */
export function* allRecords(views: View[]): Generator<MemoryRecord> {
  for (const { store, projects } of views) {
    for (const project of projects.toSorted((a, b) => a - b))
      yield* iterateRecords(store, `WHERE f.no ${IN_RANGE} ORDER BY f.no`, ...frameRange(project));
  }
}

export interface TombstoneRecord {
  tombstone: string;
  reason: TombstoneReason;
  /** When it was removed, in ISO 8601. */
  at?: string;
  /** For a frame that history knows only by its text. */
  fingerprint?: string;
}

export function* allTombstones(memory: Memory): Generator<TombstoneRecord> {
  for (const store of memory.existing()) {
    const rows = store.iterate<Omit<TombstoneRecord, 'at'> & { at: number }>(
      'SELECT t.id AS tombstone, t.reason, t.at, o.fingerprint FROM tombstones t LEFT JOIN occurrences o ON o.frame_id = t.id',
    );
    for (const row of rows)
      yield { ...row, at: new Date(row.at).toISOString(), fingerprint: row.fingerprint ?? undefined };
  }
}

/** How many different facts there are of each kind, across all projects. */
export function countStanding(memory: Memory): { rules: number; decisions: number; suggestions: number } {
  const keys = new Set(memory.existing().flatMap((store) => allProjectRows(store).map(({ key }) => key)));
  const projects = [...keys].map((key) => memory.allViews(key));
  const rules = projects.flatMap(listRules);
  const decisions = projects.flatMap((views) =>
    new Facts(views).latest(['decision', 'note'], Number.MAX_SAFE_INTEGER),
  );
  const count = (all: { status: FactStatus }[], wanted: FactStatus) =>
    all.filter(({ status }) => status === wanted).length;
  return {
    rules: count(rules, 'active'),
    decisions: count(decisions, 'active'),
    suggestions: count(rules, 'suggested'),
  };
}
