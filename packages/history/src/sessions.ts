// Finds sessions, and tells each in a few quotations.
import {
  ALL_TIME,
  byTime,
  cardOf,
  completedAmong,
  DOCUMENT_HOST,
  type Excerpt,
  headlineOf,
  LIST,
  RECALLABLE,
  recordsNumbered,
  type SessionRef,
  type View,
} from '@hive-mind/core';
import { clip, type MemoryRecord, oneLine, passageFrom } from '@hive-mind/shim-core/internal';

const PASSAGE_CHARS = 300;
const TITLE_CHARS = 90;

export interface FoundSession extends SessionRef {
  id: string;
  host: string;
  project: string;
  cwd: string;
}

export interface Story {
  session_id: string;
  host: string;
  project: string;
  branch?: string;
  last_at: string;
  title: string;
  /** A model's. */
  summary?: string;
  asked?: string;
  outcome?: string;
  left_open?: string;
  /** Each is a hash and a subject, oldest first. */
  commits: string[];
  /** The most often edited come first. */
  files: string[];
}

const sessionsWhere = (condition: string) => `
  SELECT s.no, s.id, s.host, s.cwd, p.key AS project, f.created_at AS at,
    (SELECT branch FROM frames WHERE session = s.no AND branch IS NOT NULL ORDER BY created_at DESC LIMIT 1) AS branch
  FROM sessions s JOIN projects p ON p.no = s.project JOIN frames f ON f.no = (
    SELECT no FROM frames f WHERE session = s.no AND +kind IN ('prompt', 'reply') AND ${RECALLABLE} ORDER BY created_at DESC LIMIT 1)
  WHERE s.project IN ${LIST} AND s.id <> '' AND s.host <> '${DOCUMENT_HOST}' AND ${condition} ORDER BY s.last_at DESC LIMIT ?`;

function select(views: View[], condition: string, value: string | number, limit: number): FoundSession[] {
  return views
    .flatMap(({ store, projects }) =>
      store
        .all<Omit<FoundSession, 'store'>>(sessionsWhere(condition), JSON.stringify(projects), value, limit)
        .map((row) => ({ store, ...row })),
    )
    .sort((a, b) => b.at - a.at)
    .slice(0, limit);
}

/** Those that someone typed in, newest first. */
export const latestSessions = (views: View[], limit: number, since = 0): FoundSession[] =>
  select(views, 'NOT f.scripted AND s.last_at >= ?', since, limit).filter(({ at }) => at >= since);

/** By its id, or by a start of it that no other shares. */
export function findSession(views: View[], start: string): FoundSession | undefined {
  const found = start ? select(views, 'instr(s.id, ?) = 1', start, 50) : [];
  const ids = found.map(({ id }) => id);
  return found[ids.indexOf(completedAmong(ids, start))];
}

/** Oldest first. */
export function framesOf({ store, no }: Pick<SessionRef, 'store' | 'no'>, since = 0): MemoryRecord[] {
  const query = `SELECT no FROM frames f WHERE session = ? AND created_at >= ? AND ${RECALLABLE} ORDER BY created_at, no`;
  return recordsNumbered(store, store.numbers(query, no, since)).sort(byTime);
}

/** On one line, without the marks of Markdown that only make sense at the start of one. */
export function quote({ record, start, end }: Excerpt, chars = PASSAGE_CHARS): string {
  const text = record.content.slice(start, end);
  const shown = text.slice(0, passageFrom(text, 0, chars).end);
  return (
    oneLine(shown.replace(/^(?:#{1,6} |---+$)|\*\*/gm, '')) +
    (shown.length < text.length && !/[.!?。]$/.test(shown) ? '…' : '')
  );
}

export function titleOf(views: View[], session: FoundSession): string {
  const { title, aim, outcome } = cardOf(views, session);
  if (title) return oneLine(title.content);
  const opening = aim ?? outcome;
  return opening ? quote(opening, TITLE_CHARS) : clip(framesOf(session)[0]?.summary ?? '', TITLE_CHARS);
}

export function storyOf(views: View[], session: FoundSession, since = 0): Story {
  const card = cardOf(views, session, { ...ALL_TIME, start: since });
  const frames = framesOf(session, since);
  const edits = new Map<string, number>();
  for (const file of frames.flatMap(({ files = [] }) => files)) edits.set(file, (edits.get(file) ?? 0) + 1);
  return {
    session_id: session.id,
    host: session.host,
    project: session.project,
    branch: card.branch,
    last_at: new Date(session.at).toISOString(),
    title: titleOf(views, session),
    summary: card.summary && headlineOf(card.summary.content),
    asked: card.aim && quote(card.aim),
    outcome: card.outcome && quote(card.outcome),
    left_open: card.open && quote(card.open),
    commits: frames.filter(({ kind }) => kind === 'commit').map(({ content }) => content),
    files: [...edits].sort((a, b) => b[1] - a[1]).map(([file]) => file),
  };
}

/** A commit is stored as its hash and its subject. */
export const subjectOf = (commit: string): string => commit.slice(commit.indexOf(' ') + 1);
