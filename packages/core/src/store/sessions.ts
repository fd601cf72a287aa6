import type { Project } from '@hive-mind/shim-core/internal';
import { ensureProject } from './projects.js';
import type { Store } from './store.js';

/** The host of every passage of a document. Its session is the document's name or address. */
export const DOCUMENT_HOST = 'document';

export interface SessionSighting {
  project: Project;
  host: string;
  sessionId: string;
  at: number;
  cwd?: string;
  hostVersion?: string;
}

/** A session that moves between projects has a row in each. */
export function touchSession(store: Store, seen: SessionSighting): { no: number; project: number } {
  return store.get(
    `INSERT INTO sessions (project, host, id, cwd, host_version, last_at) VALUES (?, ?, ?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET
       last_at = max(last_at, excluded.last_at),
       cwd = iif(cwd = '', excluded.cwd, cwd),
       host_version = coalesce(excluded.host_version, host_version)
     RETURNING no, project`,
    ensureProject(store, seen.project),
    seen.host,
    seen.sessionId,
    seen.cwd ?? '',
    seen.hostVersion ?? null,
    seen.at,
  ) as { no: number; project: number };
}

/** It holds until the session says more. */
export function endSession(
  store: Store,
  { host, sessionId }: Pick<SessionSighting, 'host' | 'sessionId'>,
): void {
  store.run('UPDATE sessions SET ended_at = last_at WHERE id = ? AND host = ?', sessionId, host);
}
