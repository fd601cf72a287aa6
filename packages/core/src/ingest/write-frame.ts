import type { MemoryRecord, SealedFrame } from '@hive-mind/shim-core/internal';
import { recordFacts } from '../facts/record.js';
import { indexFrame, termsOfFrame, unindexFrame } from '../search/term-index.js';
import type { Store } from '../store/store.js';

const listOrNull = (list: string[] | undefined) => (list?.length ? JSON.stringify(list) : null);

/** Takes the time of the change. It follows the change before it, whatever the clock says. */
export const REVISED = 'revised_at = max(?, created_at + 1, revised_at + 1)';

interface Placement {
  no: number;
  session: number;
  at: number;
}

function turnOf({ kind, id, parent, turn }: SealedFrame): string | null {
  if (kind === 'prompt' || kind === 'plan') return turn ?? id;
  return turn ?? (kind === 'reply' ? (parent ?? id) : null);
}

/** The row alone. `Appender` finds its place, and indexes it. */
export function insertFrame(store: Store, frame: SealedFrame, { no, session, at }: Placement): void {
  const { metadata } = frame;
  store.run(
    `INSERT INTO frames (no, id, session, kind, turn, origin, author, parent, importance, scripted, match_by_text,
       created_at, cwd, branch, files, commands, labels, summary, content)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    no,
    frame.id,
    session,
    frame.kind,
    turnOf(frame),
    frame.origin,
    frame.author,
    frame.parent ?? null,
    frame.importance,
    Number(metadata.scripted === true),
    Number(metadata.match_by_text === true),
    at,
    metadata.cwd,
    metadata.branch ?? null,
    listOrNull(metadata.files),
    listOrNull(metadata.commands),
    metadata.labels ? JSON.stringify(metadata.labels) : null,
    frame.summary,
    frame.content,
  );
}

/** For a frame of a turn that arrives again. Gives whether anything changed. */
export function updateInTurn(store: Store, stored: MemoryRecord, frame: SealedFrame): boolean {
  if (stored.kind === 'reply') return updateReply(store, stored, frame);
  const isMended = stored.kind === 'failure' && frame.content.length > stored.content.length;
  // An earlier release kept a plan, or what the host had put before the typed words, as the user's.
  const isWrapped = /^[<#]/.test(stored.content) && stored.content.endsWith(`\n${frame.content}`);
  if (!isMended && !(stored.kind === 'prompt' && (frame.kind === 'plan' || isWrapped))) return false;
  const metadata = { ...frame.metadata, timestamp_iso: stored.created_at, labels: stored.labels };
  overwriteFrame(store, { ...frame, origin: stored.origin, metadata });
  store.run(`UPDATE frames SET ${REVISED} WHERE id = ?`, Date.now(), stored.id);
  return true;
}

/** A turn that ends twice keeps its later reply, and what it did before either end. */
function updateReply(store: Store, stored: MemoryRecord, frame: SealedFrame): boolean {
  const at = Date.parse(frame.metadata.timestamp_iso);
  if (at < Date.parse(stored.created_at)) return false;
  const union = (kind: 'files' | 'commands') => [
    ...new Set([...(stored[kind] ?? []), ...(frame.metadata[kind] ?? [])]),
  ];
  const activity = { files: union('files'), commands: union('commands') };
  const didMore =
    activity.files.length > (stored.files?.length ?? 0) ||
    activity.commands.length > (stored.commands?.length ?? 0);
  if (frame.content === stored.content && !didMore) return false;

  const no = store.value<number>(
    `UPDATE frames SET content = ?, summary = ?, importance = ?, created_at = ?, files = ?, commands = ?,
       ${REVISED}
     WHERE id = ? RETURNING no`,
    frame.content,
    frame.summary,
    frame.importance,
    at,
    listOrNull(activity.files),
    listOrNull(activity.commands),
    at,
    stored.id,
  ) as number;
  unindexFrame(store, no);
  indexFrame(store, no, termsOfFrame(frame, activity));
  return true;
}

/** Saving a note again changes its importance. The user makes an agent's note their own so, but never the reverse. */
export function updateNote(store: Store, stored: MemoryRecord, frame: SealedFrame): boolean {
  const isAnothers = stored.author !== frame.author;
  // The user's save counts even if it changes nothing, since another machine may just have forgotten the note.
  const isSavedAgain = frame.origin === 'save' && frame.metadata.timestamp_iso > stored.created_at;
  if (isAnothers ? stored.author === 'user' : frame.importance === stored.importance && !isSavedAgain)
    return false;
  const no = store.value<number>(
    `UPDATE frames SET origin = ?, author = ?, importance = ?, ${REVISED} WHERE id = ? RETURNING no`,
    frame.origin,
    frame.author,
    frame.importance,
    Date.parse(frame.metadata.timestamp_iso),
    stored.id,
  ) as number;
  recordFacts(store, [no]);
  return true;
}

/** Gives a stored frame all that another copy of it says. It stays in its session. */
export function overwriteFrame(store: Store, frame: SealedFrame): void {
  const { metadata } = frame;
  const no = store.value<number>(
    `UPDATE frames SET content = ?, summary = ?, importance = ?, created_at = ?, files = ?, commands = ?,
       labels = ?, kind = iif(kind = 'prompt' AND ? = 'plan', 'plan', kind), origin = coalesce(nullif(?, 'unknown'), origin), author = ? WHERE id = ? RETURNING no`,
    frame.content,
    frame.summary,
    frame.importance,
    Date.parse(metadata.timestamp_iso),
    listOrNull(metadata.files),
    listOrNull(metadata.commands),
    metadata.labels ? JSON.stringify(metadata.labels) : null,
    frame.kind,
    frame.origin,
    frame.author,
    frame.id,
  ) as number;
  unindexFrame(store, no);
  indexFrame(store, no, termsOfFrame(frame, metadata));
  recordFacts(store, [no]);
}

export function writePin(store: Store, id: string, pinned: boolean, at = Date.now()): void {
  store.run(
    'UPDATE frames SET pinned = ?, pinned_at = max(?, pinned_at + 1) WHERE id = ?',
    Number(pinned),
    at,
    id,
  );
}
