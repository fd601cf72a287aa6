// Which sessions have something to learn from, and what of them a reader may be shown.
import {
  allProjectRows,
  DOCUMENT_HOST,
  LIST,
  type Memory,
  RECALLABLE,
  recordsByNumber,
  type Store,
} from '@hive-mind/core';
import {
  EVERYWHERE,
  type Kind,
  type MemoryRecord,
  type Project,
  type Reader,
} from '@hive-mind/shim-core/internal';

/** Most hosts do not say that a session has ended, so one that has been quiet for this long is taken to have. */
export const QUIET_MS = 30 * 60_000;

/** A summary or a title only repeats the rest. */
const SHOWN_KINDS: Kind[] = ['prompt', 'reply', 'answer', 'refusal', 'plan', 'recap', 'failure', 'commit'];

/** Which sessions to learn from. */
export interface Scope {
  /** The host that will read them. Without one, a project that is limited to some hosts stays out. */
  host?: string;
  /** By default, every project. */
  project?: Project;
  since?: number;
  /** Also those that may still be going, up to their last reply. */
  now?: boolean;
}

/** A place in a session: a frame's time, and its number to break a tie. */
export type Cursor = [at: number, frame: number];

export interface PendingSession {
  store: Store;
  no: number;
  host: string;
  id: string;
  beganIn: string;
  /** How far it has been learned from. */
  done: Cursor;
  /** The time of the first message after that. */
  nextAt: number;
  /** From when it counts as finished. */
  finishesAt: number;
  leasedUntil: number;
  failures: number;
}

export interface NumberedRecord extends MemoryRecord {
  no: number;
}

export const readerFor = (host: string | undefined): Reader => ({ kind: 'tool', host, ...EVERYWHERE });

// A session that was learned from elsewhere, or has moved to another store, has only its facts to show how far.
const PENDING = `WITH marked AS MATERIALIZED (
    SELECT s.no, s.host, s.id, s.cwd AS beganIn, iif(s.ended_at >= s.last_at, 0, s.last_at + ${QUIET_MS}) AS finishesAt,
      coalesce(l.done_at, (SELECT CAST(round(unixepoch(max(labels ->> 'until'), 'subsec') * 1000) AS INTEGER)
        FROM frames WHERE session = s.no AND +kind = 'fact'), 0) AS doneAt,
      coalesce(l.done_frame, ${Number.MAX_SAFE_INTEGER}) AS doneFrame,
      coalesce(l.leased_until, 0) AS leasedUntil, coalesce(l.failures, 0) AS failures
    FROM sessions s LEFT JOIN learning l ON l.session = s.no
    WHERE s.project IN ${LIST} AND s.id <> '' AND s.host <> '${DOCUMENT_HOST}' AND s.last_at >= ?2)
  SELECT *, (SELECT min(created_at) FROM frames WHERE session = marked.no AND (created_at, no) > (doneAt, doneFrame)
    AND +kind IN ('prompt', 'plan', 'reply') AND NOT scripted) AS nextAt
  FROM marked WHERE nextAt IS NOT NULL`;

function openProjects(memory: Memory, { host, project }: Scope): Map<Store, number[]> {
  const projects = project
    ? [project]
    : memory.existing().flatMap((store) => allProjectRows(store).map(({ key, root }) => ({ key, root })));
  const open = new Map<Store, number[]>();
  memory.as(readerFor(host), () => {
    for (const { store, projects: rows } of projects.flatMap((each) =>
      memory.viewsOf(each, { personal: false }),
    ))
      open.set(store, [...(open.get(store) ?? []), ...rows]);
  });
  return open;
}

/** Oldest first, finished or not. One that keeps failing goes last, so that it holds no other up. */
export function pendingSessions(memory: Memory, scope: Scope): PendingSession[] {
  type Row = Omit<PendingSession, 'store' | 'done'> & { doneAt: number; doneFrame: number };
  return [...openProjects(memory, scope)]
    .flatMap(([store, projects]) =>
      store
        .all<Row>(PENDING, JSON.stringify(projects), scope.since ?? 0)
        .map(
          ({ doneAt, doneFrame, ...row }): PendingSession => ({ ...row, store, done: [doneAt, doneFrame] }),
        ),
    )
    .sort((a, b) => Number(keepsFailing(a)) - Number(keepsFailing(b)) || a.nextAt - b.nextAt || a.no - b.no);
}

export const keepsFailing = ({ failures }: PendingSession): boolean => failures >= 2;

export const isFinished = ({ finishesAt }: PendingSession): boolean => finishesAt <= Date.now();

/** Those of some frames that may be sent to a host now, in the order given. */
export function shownFrames(
  memory: Memory,
  host: string | undefined,
  { store, beganIn }: Pick<PendingSession, 'store' | 'beganIn'>,
  numbers: number[],
): NumberedRecord[] {
  const records = memory.as(readerFor(host), () =>
    recordsByNumber(
      store,
      store.numbers(`SELECT no FROM frames f WHERE no IN ${LIST} AND ${RECALLABLE}`, JSON.stringify(numbers)),
    ),
  );
  return numbers.flatMap((no) => {
    const record = records.get(no);
    const place = record && {
      project: { key: record.project, root: record.project_root },
      folder: record.cwd ?? '',
    };
    return place && !memory.policy.whyNotLearnFrom(place, beganIn) ? { ...record, no } : [];
  });
}

/** What has not been learned from yet, oldest first. */
export function unlearnedFrames(memory: Memory, { host }: Scope, session: PendingSession): NumberedRecord[] {
  const numbers = session.store.numbers(
    `SELECT no FROM frames WHERE session = ? AND (created_at, no) > (?, ?) AND +kind IN ${LIST} AND NOT scripted
     ORDER BY created_at, no`,
    session.no,
    ...session.done,
    JSON.stringify(SHOWN_KINDS),
  );
  const frames = shownFrames(memory, host, session, numbers);
  return isFinished(session)
    ? frames
    : frames.slice(0, frames.findLastIndex(({ kind }) => kind === 'reply') + 1);
}

export const sessionName = ({ store, no }: PendingSession): string => `${store.path} ${no}`;
