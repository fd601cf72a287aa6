import { IMPORTANCE_LEVELS, type Importance } from '@hive-mind/shim-core/internal';
import { LIST } from '../store/store.js';
import type { Condition } from './postings.js';

/** Every field given must hold. */
export interface Filter {
  since?: number;
  before?: number;
  host?: string;
  session?: string;
  /** A turn that edited this file, or one below this folder. The last parts of a path are enough. */
  file?: string;
  /** This level or a higher one. */
  importance?: Importance;
}

const EDITED = `EXISTS (SELECT 1 FROM frames reply, json_each(reply.files) edited
  WHERE (reply.no = f.no OR (reply.turn = f.turn AND reply.turn <> reply.id)) AND instr('/' || edited.value || '/', ?))`;

export function conditionOf({
  since,
  before,
  host,
  session,
  file,
  importance,
}: Filter): Condition | undefined {
  const levels = importance && IMPORTANCE_LEVELS.slice(IMPORTANCE_LEVELS.indexOf(importance));
  const given = Object.entries({
    'f.created_at >= ?': since,
    'f.created_at < ?': before,
    // On the frame, so that SQLite tests it before it asks the policy.
    '(SELECT host FROM sessions WHERE no = f.session) = ?': host,
    '(SELECT id FROM sessions WHERE no = f.session) = ?': session,
    [`f.importance IN ${LIST}`]: levels && JSON.stringify(levels),
    [EDITED]: file && `/${file.replace(/^\/|\/$/g, '')}/`,
  }).filter((entry): entry is [string, string | number] => entry[1] !== undefined);
  if (given.length === 0) return undefined;
  return { sql: given.map(([sql]) => sql).join(' AND '), params: given.map(([, value]) => value) };
}
