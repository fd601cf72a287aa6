import {
  earlierProject,
  folderMadeAt,
  type Project,
  replacedSince,
  wasCloned,
  withoutAlias,
} from '@hive-mind/shim-core/internal';
import { LIST, type SqlValue, type Store } from './store.js';

export const FRAMES_PER_PROJECT = 2 ** 32;

/** The frame numbers that belong to a project's row. */
export function frameRange(project: number): [first: number, last: number] {
  return [project * FRAMES_PER_PROJECT, (project + 1) * FRAMES_PER_PROJECT - 1];
}

/** JavaScript binds large numbers as floats, and FTS5 seeks only to integers. */
export const IN_RANGE = 'BETWEEN CAST(? AS INTEGER) AND CAST(? AS INTEGER)';

export function lastFrameNo(store: Store, project: number): number {
  const range = frameRange(project);
  return store.value<number>(`SELECT max(no) FROM frames WHERE no ${IN_RANGE}`, ...range) ?? range[0];
}

function rowsWithKey(store: Store, key: string): number[] {
  // A key may have been filed under any alias of its host.
  const path = key.slice(Math.max(0, key.indexOf('/')));
  return selectProjects(store, "WHERE substr(key, instr(key, '/')) = ?", path)
    .filter((row) => row.key === key || withoutAlias(row.key) === key)
    .map(({ no }) => no);
}

/** When the folder was made, if a new repository is in it and the memory under its path is an earlier folder's. */
function replacedAt(store: Store, root: string): number | undefined {
  const query = `SELECT max(max(p.made_at, coalesce((SELECT max(last_at) FROM sessions WHERE project = p.no), 0)))
    FROM projects p WHERE key = ?`;
  const lastUsed = store.value<number>(query, root);
  return lastUsed === undefined ? undefined : replacedSince(root, lastUsed);
}

/** What was filed under the repository's path before it had a remote. */
function rowsBeforeRemote(store: Store, { key, root }: Project): number[] {
  if (!root || root === key) return [];
  const rows = rowsWithKey(store, root);
  return rows.length > 0 && !wasCloned(root) && !replacedAt(store, root) ? rows : [];
}

/** `keys` are all that the project has had. */
export function projectRows(store: Store, project: Project, keys = [project.key]): number[] {
  const own = keys.filter((key) => key !== project.root || !replacedAt(store, key));
  return [
    ...new Set([...own.flatMap((key) => rowsWithKey(store, key)), ...rowsBeforeRemote(store, project)]),
  ];
}

/** Gives the key to file a project under. It is asked under the write lock, and may refuse by throwing. */
export type KeyResolver = (key: string) => string;

const resolvers = new WeakMap<Store, KeyResolver>();

export function setKeyResolver(store: Store, resolver: KeyResolver): void {
  resolvers.set(store, resolver);
}

export const filedKey = (store: Store, { key }: Project) => resolvers.get(store)?.(key) ?? key;

export function refile(store: Store, rows: number[], key: string): void {
  for (const no of rows) store.run('UPDATE projects SET key = ? WHERE no = ?', key, no);
}

/** Refiles what is under a repository's path: under its remote if it is the repository's own, and apart if it is not. */
export function adoptRemote(store: Store, project: Project): void {
  const { root } = project;
  const replaced = root && replacedAt(store, root);
  if (replaced) refile(store, rowsWithKey(store, root), earlierProject(root, replaced).key);
  const rows = rowsBeforeRemote(store, project);
  if (rows.length > 0) refile(store, rows, filedKey(store, project));
}

export function ensureProject(store: Store, project: Project): number {
  adoptRemote(store, project);
  const key = filedKey(store, project);
  const root = project.root ?? null;
  // A row for each clone, so that a limit which names a folder still finds the project.
  // The first clone takes the row of the memory that came from other machines before it.
  return (
    store.value<number>('SELECT no FROM projects WHERE key = ? AND root IS ?', key, root) ??
    store.value<number>(
      'UPDATE projects SET root = ? WHERE key = ? AND root IS NULL RETURNING no',
      root,
      key,
    ) ??
    (store.value<number>(
      'INSERT INTO projects (key, root, made_at) VALUES (?, ?, ?) RETURNING no',
      key,
      root,
      Math.ceil(Math.max(Date.now(), root ? folderMadeAt(root) : 0)),
    ) as number)
  );
}

export interface ProjectRow extends Project {
  no: number;
}

function selectProjects(store: Store, clauses: string, ...params: SqlValue[]): ProjectRow[] {
  return store
    .all<{ no: number; key: string; root: string | null }>(
      `SELECT no, key, root FROM projects ${clauses}`,
      ...params,
    )
    .map((row) => ({ ...row, root: row.root ?? undefined }));
}

export const allProjectRows = (store: Store): ProjectRow[] => selectProjects(store, '');

export const projectRowsNumbered = (store: Store, numbers: number[]): ProjectRow[] =>
  selectProjects(store, `WHERE no IN ${LIST}`, JSON.stringify(numbers));

/** The rows of a frame's project: each clone has one. */
export function siblingProjects(store: Store, no: number): number[] {
  return store.numbers(
    'SELECT no FROM projects WHERE key = (SELECT key FROM projects WHERE no = CAST(? AS INTEGER) >> 32)',
    no,
  );
}
