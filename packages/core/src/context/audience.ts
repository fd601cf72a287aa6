import {
  type AgentReader,
  type Audience,
  type Kind,
  type Project,
  placeOfProject,
} from '@hive-mind/shim-core/internal';
import type { Memory, View } from '../memory.js';
import { LIST, type Store } from '../store/store.js';

export function readerOf({ host, project, folder = placeOfProject(project).folder }: Audience): AgentReader {
  return { kind: 'hook', host, project, folder };
}

/** For showing the user what a hook would do. With no host named, it stands for one that the project is open to. */
export function previewReader({ policy }: Memory, audience: Audience): AgentReader {
  const limits = policy.hostLimits(audience.project);
  const allowed = limits[0]?.find((host) => limits.every((hosts) => hosts.includes(host)));
  return { ...readerOf(audience), host: audience.host || allowed };
}

/** What an injection may draw on. Recall asks for the linked projects too; a briefing stays about its own. */
export function viewsFor(memory: Memory, { project }: Audience, { linked = false } = {}): View[] {
  const { reader, policy } = memory;
  return reader.kind === 'hook' && policy.mayReadAllProjects(reader)
    ? memory.allViews()
    : memory.viewsOf(project, { linked });
}

/** Whether the model has this message in its context because it took part in it. */
export function isOwnTurn(audience: Audience, host: string, sessionId: string, at: number): boolean {
  return host === audience.host && sessionId === audience.sessionId && at >= audience.ownTurnsSince;
}

/** A session that has been told nothing yet. */
export function newcomer(project: Project): Audience {
  return { host: '', sessionId: '', project, seen: [], ownTurnsSince: 0 };
}

/** A frame that copies one of a host's own files, which that host reads for itself. */
export const IS_MIRROR = "f.labels ->> 'mirror_of' IS NOT NULL";

/** What a session has done itself. */
export interface OwnWork {
  /** The frames for which `isOwnTurn` holds, and those that mirror the host's files. */
  frames: number[];
  /** What the agent has said. That the user has asked for a thing does not mean that the model knows it. */
  replies: number[];
  /** What its latest turns edited. */
  files: string[];
}

const LATEST_TURNS = 5;

export function ownWork(store: Store, { host, sessionId, ownTurnsSince }: Audience): OwnWork {
  const rows: [no: number, kind: Kind | 'mirror'][] = JSON.parse(
    store.value<string>(
      `SELECT json_group_array(json_array(no, kind)) FROM (
       SELECT f.no, 'mirror' AS kind FROM sessions s JOIN frames f ON f.session = s.no WHERE s.id = '' AND s.host = ?1 AND ${IS_MIRROR}
       UNION ALL
       SELECT f.no, f.kind FROM sessions s JOIN frames f ON f.session = s.no WHERE s.id = ?2 AND s.host = ?1 AND f.created_at >= ?3)`,
      host,
      sessionId,
      ownTurnsSince,
    ) ?? '[]',
  );
  const frames = rows.map(([no]) => no);
  const replies = rows.filter(([, kind]) => kind === 'reply').map(([no]) => no);
  if (replies.length === 0) return { frames, replies, files: [] };
  const edited = store.value<string>(
    `SELECT json_group_array(file.value) FROM frames f, json_each(f.files) file WHERE f.no IN ${LIST}`,
    JSON.stringify(replies.slice(-LATEST_TURNS)),
  );
  return { frames, replies, files: JSON.parse(edited ?? '[]') };
}
