import type { Audience, MemoryRecord } from '@hive-mind/shim-core/internal';
import type { View } from '../memory.js';
import { recordsNumbered } from '../store/frames.js';
import { RECALLABLE } from '../store/readable.js';
import { DOCUMENT_HOST } from '../store/sessions.js';

/** From the latest session, and from those before it: a quick question must not hide the work that it followed. */
const ENDING_FRAMES = [6, 2, 2];
const RECENT_SESSIONS = 40;

interface Ending {
  no: number;
  at: number;
  isOnBranch: number;
}

const nthLast = (column: string, offset: number) =>
  `(SELECT ${column} FROM frames f WHERE session = s.no AND ${RECALLABLE}
    ORDER BY created_at DESC, no DESC LIMIT 1 OFFSET ${offset})`;

// Only replies record the branch, and a session may end on a prompt.
const ENDINGS = `
  SELECT s.no, f.created_at AS at, ifnull(ifnull(f.branch, ${nthLast('branch', 1)}) = ?1, 0) AS isOnBranch
  FROM (SELECT * FROM sessions WHERE project = ?2 AND id <> '' AND host <> '${DOCUMENT_HOST}'
    ORDER BY last_at DESC LIMIT ${RECENT_SESSIONS}) s
  JOIN frames f ON f.no = ${nthLast('no', 0)}
  WHERE f.scripted = ?3 AND NOT (s.host = ?4 AND s.id = ?5 AND f.created_at >= ?6)
  ORDER BY isOnBranch DESC, at DESC LIMIT ${ENDING_FRAMES.length}`;

/** The ends of the latest sessions, those on the audience's branch first, each with its newest frame first. */
export function sessionEndings(views: View[], audience: Audience, scripted: number): MemoryRecord[][] {
  const { host, sessionId, ownTurnsSince, project } = audience;
  const sessions = views
    .flatMap(({ store, projects }) =>
      projects.flatMap((row) =>
        store
          .all<Ending>(ENDINGS, project.branch ?? null, row, scripted, host, sessionId, ownTurnsSince)
          .map((session) => ({ store, ...session })),
      ),
    )
    .sort((a, b) => b.isOnBranch - a.isOnBranch || b.at - a.at);
  return ENDING_FRAMES.flatMap((frames, index) => {
    const session = sessions[index];
    const last = `SELECT no FROM frames f WHERE session = ? AND ${RECALLABLE} ORDER BY created_at DESC, no DESC LIMIT ?`;
    return session ? [recordsNumbered(session.store, session.store.numbers(last, session.no, frames))] : [];
  });
}
