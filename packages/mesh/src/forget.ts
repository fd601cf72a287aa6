import { foldCase, type Memory, type Selection, type Store, StoreError } from '@hive-mind/core';
import { keysOf, redact } from '@hive-mind/shim-core/internal';
import { deleteProjectFiles } from './files.js';
import { eraseProject, hasDatabase, withDatabase } from './open-mesh.js';

/** For each table that holds what peers wrote: its words, its author and its time. */
const WRITINGS = {
  tasks: { words: "concat_ws(' ', title, details, note)", author: 'created_by', at: 'created_at' },
  messages: { words: 'text', author: 'sender', at: 'sent_at' },
  locks: { words: "concat_ws(' ', resource, reason)", author: 'holder', at: 'acquired_at' },
  edits: { words: 'file', author: 'peer', at: 'at' },
  events: { words: 'subject', author: 'peer', at: 'at' },
  tellings: { words: 'text', author: 'peer', at: 'at' },
};

const fold = (text: unknown) => foldCase(String(text ?? ''));

function eraseWritings(
  store: Store,
  keys: string[] | undefined,
  { session, before, match }: Selection,
): number {
  store.db.function('holds_match', (words: unknown) => Number(fold(words).includes(fold(match))));
  const params = [keys ? JSON.stringify(keys) : null, session ?? null, before ?? null];
  const projects = Object.entries(WRITINGS).flatMap(([table, { words, author, at }]) =>
    store.all<{ project: number }>(
      `DELETE FROM ${table} WHERE holds_match(${words})
         AND (?1 IS NULL OR project IN (SELECT no FROM projects WHERE key IN (SELECT value FROM json_each(?1))))
         AND (?2 IS NULL OR (project, ${author}) IN (SELECT project, name FROM peers WHERE session = ?2))
         AND (?3 IS NULL OR ${at} < ?3) RETURNING project`,
      ...params,
    ),
  );
  // Any of the news that a project's sessions were told may quote what has gone.
  store.run(
    'DELETE FROM tellings WHERE project IN (SELECT value FROM json_each(?))',
    JSON.stringify(projects.map(({ project }) => project)),
  );
  return projects.length;
}

/**
 * Erases what peers wrote, by the conditions that `forget` selects memories with. Ids name only memories, and a
 * handoff goes with its frame. Gives the number of records, and the files that may still hold their text.
 */
export function forgetInMesh(
  { dataDir, settings }: Memory,
  selection: Selection,
  { dryRun = false } = {},
): { erased: number; unscrubbed: string[] } {
  const { project, session, before, match } = selection;
  const isNarrowed = (session ?? before ?? match) !== undefined;
  const keys = project ? keysOf(settings, project) : undefined;
  const wholeProjects = dryRun || isNarrowed ? [] : (keys ?? []);
  for (const key of wholeProjects) deleteProjectFiles(dataDir, key);
  if (!hasDatabase(dataDir) || !(project || isNarrowed)) return { erased: 0, unscrubbed: [] };

  try {
    return withDatabase(dataDir, (store) => {
      store.exec('BEGIN IMMEDIATE');
      const erased = eraseWritings(store, keys, selection);
      for (const key of wholeProjects) eraseProject(store, key);
      store.exec(dryRun ? 'ROLLBACK' : 'COMMIT');
      return { erased, unscrubbed: dryRun ? [] : store.rewrite() };
    });
  } catch (error) {
    // A broken mesh must not keep the user from forgetting a memory.
    if (error instanceof StoreError) return { erased: 0, unscrubbed: [error.path, `${error.path}-wal`] };
    throw error;
  }
}

const PROSE = {
  tasks: ['title', 'details', 'note'],
  messages: ['text'],
  locks: ['reason'],
  tellings: ['text'],
};

export function redactMesh({ dataDir }: Memory): string[] {
  if (!hasDatabase(dataDir)) return [];
  try {
    return withDatabase(dataDir, (store) => {
      store.db.function('redact', (text: string | null) => text && redact(text));
      for (const [table, columns] of Object.entries(PROSE))
        store.run(`UPDATE ${table} SET ${columns.map((column) => `${column} = redact(${column})`)}`);
      return store.rewrite();
    });
  } catch (error) {
    if (error instanceof StoreError) return [error.path];
    throw error;
  }
}
