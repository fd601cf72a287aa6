// Rows are copied as they are, since the intake knows nothing of revisions or injections.
import {
  frameRange,
  IN_RANGE,
  LIST,
  lastFrameNo,
  type SessionSighting,
  type SqlValue,
  type Store,
  tombstoneOf,
  touchSession,
  type View,
} from '@hive-mind/core';

type Row = Record<string, SqlValue>;
type Session = ReturnType<typeof touchSession>;
type FrameRow = Row & { id: string; session: number; pinned: number; created_at: number };

export const OF_MOVED_FRAMES = `frame_id IN (SELECT id FROM frames WHERE no >> 32 IN ${LIST})`;

function insert(store: Store, table: string, row: Row, onConflict: 'IGNORE' | 'REPLACE' = 'IGNORE'): void {
  const columns = Object.keys(row);
  store.run(
    `INSERT OR ${onConflict} INTO ${table} (${columns}) VALUES (${columns.map(() => '?')})`,
    ...Object.values(row),
  );
}

/** Gives the new row for each old row's number. */
function copySessions({ store, projects }: View, to: Store): Map<number, Session> {
  type SessionRow = Omit<SessionSighting, 'project'> & { no: number; key: string; root: string | null };
  const rows = store.all<SessionRow>(
    `SELECT s.no, p.key, p.root, s.host, s.id AS sessionId, s.cwd, s.host_version AS hostVersion, s.last_at AS at
     FROM sessions s JOIN projects p ON p.no = s.project WHERE p.no IN ${LIST}`,
    JSON.stringify(projects),
  );
  return new Map(
    rows.map(({ no, key, root, ...seen }) => [
      no,
      touchSession(to, { ...seen, project: { key, root: root ?? undefined } }),
    ]),
  );
}

function copyFrame(frame: FrameRow, session: Session, to: Store): void {
  if (tombstoneOf(to, frame.id)) return;
  // A move that was cut short left a copy, and either may have changed since.
  const copy = to.get<FrameRow>('SELECT * FROM frames WHERE id = ?', frame.id);
  const latest = copy && copy.created_at > frame.created_at ? copy : frame;
  const no = copy?.no ?? lastFrameNo(to, session.project) + 1;
  const pinned = frame.pinned || (copy?.pinned ?? 0);
  insert(to, 'frames', { ...latest, no, session: copy?.session ?? session.no, pinned }, 'REPLACE');
}

function copyInjections(from: Store, no: number, session: Session, to: Store): void {
  for (const row of from.all<Row & { at: number; items: string }>(
    'SELECT * FROM injections WHERE session = ?',
    no,
  )) {
    const query = 'SELECT 1 FROM injections WHERE session = ? AND at = ? AND items = ?';
    if (!to.value(query, session.no, row.at, row.items))
      insert(to, 'injections', { ...row, session: session.no });
  }
}

/** Frames are numbered anew, so the mark is put after all those of its moment. */
function copyLearningMark(from: Store, no: number, session: Session, to: Store): void {
  const mark = from.get<Row>('SELECT done_at FROM learning WHERE session = ?', no);
  if (mark) insert(to, 'learning', { ...mark, session: session.no, done_frame: Number.MAX_SAFE_INTEGER });
}

/** These cannot always be worked out again, since the frame that a correction named may be gone. */
function copyCorrected({ store, projects }: View, to: Store): void {
  const query = `SELECT r.*, f.id FROM replacements r JOIN frames f ON f.no = r.frame WHERE r.key = '' AND r.frame >> 32 IN ${LIST}`;
  for (const { id, ...row } of store.all<Row & { id: string }>(query, JSON.stringify(projects))) {
    const frame = to.value<number>('SELECT no FROM frames WHERE id = ?', id);
    if (frame) insert(to, 'replacements', { ...row, frame });
  }
}

/** Copies projects with all that belongs to them. A second run adds nothing. The caller rebuilds the index and the facts. */
export function copyView(view: View, to: Store): void {
  const { store, projects } = view;
  const sessions = copySessions(view, to);
  for (const project of projects) {
    const query = `SELECT * FROM frames WHERE no ${IN_RANGE} ORDER BY no`;
    for (const frame of store.iterate<FrameRow>(query, ...frameRange(project)))
      copyFrame(frame, sessions.get(frame.session) as Session, to);
  }
  copyCorrected(view, to);
  for (const [no, session] of sessions) {
    copyInjections(store, no, session, to);
    copyLearningMark(store, no, session, to);
  }
}

/** Without `projects`, the tombstones too, and the occurrences of removed frames: the store is being given up. */
export function copyTraces(from: Store, to: Store, projects?: number[]): void {
  const occurrences = projects
    ? from.all<Row>(
        `SELECT * FROM occurrences WHERE ${OF_MOVED_FRAMES} ORDER BY rowid`,
        JSON.stringify(projects),
      )
    : from.all<Row>('SELECT * FROM occurrences ORDER BY rowid');
  for (const row of occurrences) insert(to, 'occurrences', row);
  if (!projects) for (const row of from.all<Row>('SELECT * FROM tombstones')) insert(to, 'tombstones', row);
}
