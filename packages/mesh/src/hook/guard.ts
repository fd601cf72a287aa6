import { defuse, fenceMesh, type News } from '@hive-mind/shim-core/internal';
import { listLocks } from '../locks.js';
import type { Mesh } from '../mesh.js';
import { covers, placeOf } from '../resources.js';
import { sessionRow } from '../sessions.js';
import { keepTelling } from '../tellings.js';
import { lockLine } from './facts.js';
import type { MeshVisit } from './visit.js';

const MAX_LOCKS = 5;
const ADVICE =
  '- [edit] This edit touches what another peer has locked. Agree with it, or tell the user, before you change more.';

/** Warns of other peers' locks on the files that are about to be edited. */
export function guardEdit(mesh: Mesh, { host, sessionId, cwd, files = [] }: MeshVisit): News {
  const me = sessionRow(mesh, host, sessionId)?.name;
  const paths = files.map((file) => placeOf(file, cwd, mesh.project).path);
  const locks = listLocks(mesh)
    .filter(
      (lock) => lock.holder !== me && paths.some((resource) => covers(lock, { resource, kind: 'path' })),
    )
    .slice(0, MAX_LOCKS);
  if (locks.length === 0) return {};
  const text = fenceMesh([...locks.map((lock) => `- ${defuse(lockLine(lock, me))}`), ADVICE]);
  return {
    text,
    id: keepTelling(mesh, me ?? '', text),
    warning: `hive-mind: ${locks.map(({ holder, resource }) => `${holder} has locked ${resource}`).join('; ')}.`,
  };
}
