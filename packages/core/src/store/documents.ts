// What a document is called. That name is the session of its passages.
import { basename, dirname, isAbsolute, posix, relative, sep } from 'node:path';
import { realPath, resolveProject } from '@hive-mind/shim-core/internal';
import { FROM_FRAMES } from './frames.js';
import { DOCUMENT_HOST } from './sessions.js';
import type { Store } from './store.js';

/** In a checkout with a remote, the remote and the path from there, which every clone agrees on. Else the real path. */
export function documentId(path: string): string {
  const file = realPath(path);
  const { key, root, checkout } = resolveProject(dirname(file));
  return checkout && key !== root ? `${key}/${relative(checkout, file).replaceAll(sep, '/')}` : file;
}

/** The sessions that a person means by an id, or by the path of a document, even one whose checkout is gone. */
export function sessionsNamed(store: Store, name: string): string[] {
  if (!isAbsolute(name)) return [name];
  const inFolder = store.all<{ id: string }>(
    `SELECT DISTINCT s.id ${FROM_FRAMES} WHERE s.host = '${DOCUMENT_HOST}' AND f.cwd = ?`,
    realPath(dirname(name)),
  );
  const harvested = inFolder.map(({ id }) => id).filter((id) => posix.basename(id) === basename(name));
  return [name, documentId(name), ...harvested];
}
