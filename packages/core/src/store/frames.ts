import { frameTypeOf, type MemoryRecord, roleOf, sourcesOf } from '@hive-mind/shim-core/internal';
import { foldCase } from '../fold-case.js';
import { READABLE } from './readable.js';
import { LIST, type SqlValue, type Store } from './store.js';

type AsStored =
  | 'id'
  | 'content'
  | 'summary'
  | 'kind'
  | 'origin'
  | 'author'
  | 'host'
  | 'session_id'
  | 'project'
  | 'importance';

export interface FrameRow extends Pick<MemoryRecord, AsStored> {
  created_at: number;
  turn: string | null;
  parent: string | null;
  pinned: number;
  project_root: string | null;
  cwd: string;
  branch: string | null;
  host_version: string | null;
  scripted: number;
  match_by_text: number;
  files: string | null;
  commands: string | null;
  labels: string | null;
}

/** Conditions name the tables `f`, `s` and `p`. */
export const FROM_FRAMES =
  'FROM frames f JOIN sessions s ON s.no = f.session JOIN projects p ON p.no = s.project';

const SELECT_RECORDS = `
  SELECT f.id, f.content, f.summary, f.kind, f.turn, f.origin, f.author, s.host, s.id AS session_id, p.key AS project,
    f.importance, f.created_at,
    f.parent, f.pinned, p.root AS project_root, f.cwd, f.branch, s.host_version, f.scripted, f.match_by_text,
    f.files, f.commands, f.labels
  ${FROM_FRAMES}`;

export const parseList = (json: string | null): string[] | undefined => (json ? JSON.parse(json) : undefined);

/** Each field is named, since a row from SQLite is slow to spread. */
export function toRecord(row: FrameRow): MemoryRecord {
  const labels = row.labels ? JSON.parse(row.labels) : undefined;
  return {
    id: row.id,
    content: row.content,
    summary: row.summary,
    kind: row.kind,
    turn: row.turn ?? undefined,
    origin: row.origin,
    author: row.author,
    host: row.host,
    session_id: row.session_id,
    project: row.project,
    importance: row.importance,
    created_at: new Date(row.created_at).toISOString(),
    parent: row.parent ?? undefined,
    pinned: row.pinned === 1,
    project_root: row.project_root ?? undefined,
    cwd: row.cwd || undefined,
    branch: row.branch ?? undefined,
    host_version: row.host_version ?? undefined,
    scripted: row.scripted === 1 || undefined,
    match_by_text: row.match_by_text === 1 || undefined,
    files: parseList(row.files),
    commands: parseList(row.commands),
    labels,
    role: roleOf(row.kind),
    ...frameTypeOf(row.kind, row.parent ?? undefined, labels),
    sources: sourcesOf(row.kind, row.parent ?? undefined, labels),
    machine: labels?.machine,
    undone: labels?.undone ? true : undefined,
  };
}

/** What the store's reader may see. `clauses` is the statement from WHERE on. */
export function selectRecords(store: Store, clauses: string, ...params: SqlValue[]): MemoryRecord[] {
  return storedRecords(store, `AND ${READABLE} ${clauses}`, ...params);
}

/** Whoever the reader is. It is for writing and erasing, and never for what is handed out. */
export function storedRecords(store: Store, clauses: string, ...params: SqlValue[]): MemoryRecord[] {
  return store.all<FrameRow>(`${SELECT_RECORDS} ${clauses}`, ...params).map(toRecord);
}

export function* iterateRecords(
  store: Store,
  clauses: string,
  ...params: SqlValue[]
): Generator<MemoryRecord> {
  for (const row of store.iterate<FrameRow>(`${SELECT_RECORDS} AND ${READABLE} ${clauses}`, ...params))
    yield toRecord(row);
}

/** In the order given. Every caller shares one prepared statement, and preparing the join costs more than running it. */
export function recordsNumbered(store: Store, numbers: number[]): MemoryRecord[] {
  if (numbers.length === 0) return [];
  return selectRecords(
    store,
    'JOIN json_each(?) wanted ON wanted.value = f.no ORDER BY wanted.key',
    JSON.stringify(numbers),
  );
}

/** Those that the reader may not see are missing. */
export function recordsByNumber(store: Store, numbers: number[]): Map<number, MemoryRecord> {
  if (numbers.length === 0) return new Map();
  const query = `${SELECT_RECORDS.replace('SELECT', 'SELECT f.no,')} AND ${READABLE} WHERE f.no IN ${LIST}`;
  return new Map(
    store
      .all<FrameRow & { no: number }>(query, JSON.stringify(numbers))
      .map((row) => [row.no, toRecord(row)]),
  );
}

export function storedRecord(store: Store, id: string): MemoryRecord | undefined {
  return storedRecords(store, 'WHERE f.id = ?', id)[0];
}

export const byTime = (a: MemoryRecord, b: MemoryRecord): number =>
  Date.parse(a.created_at) - Date.parse(b.created_at);

/** A condition that holds when a frame's text, files or commands contain `text`, in any case. Its `title` may count too, and so do its cues then. */
export function containing(store: Store, text: string, { title = false } = {}): string {
  const needle = foldCase(text);
  store.db.function(
    'holds_text',
    { varargs: true },
    (content: string, label: string, ...lists: (string | null)[]) =>
      Number(
        [content, label, ...lists.flatMap((list) => parseList(list) ?? [])].some((part) =>
          foldCase(String(part)).includes(needle),
        ),
      ),
  );
  return `holds_text(f.content, ${title ? "coalesce(f.labels ->> 'title', f.labels ->> 'cues', '')" : "''"}, f.files, f.commands)`;
}

/** Conditions on `f` that SQLite can serve from a partial index, since they repeat its definition. */
export const FOLLOWS_IN_TURN = 'f.turn <> f.id AND f.turn';
export const RARE_KIND = "f.kind NOT IN ('prompt', 'reply', 'passage', 'observation') AND f.kind";
