import {
  type InjectedMemory,
  type InjectionStep,
  injectionsOf,
  isoTime,
  LIST,
  type Memory,
  occasionOf,
  type RecordedInjection,
  recordsNumbered,
  reread,
  type Store,
  selectRecords,
} from '@hive-mind/core';
import { readTelling } from '@hive-mind/mesh';
import type { MemoryRecord, Origin } from '@hive-mind/shim-core/internal';
import { sharedWords } from './shared-words.js';

export interface ToldMemory extends InjectedMemory {
  source?: Pick<MemoryRecord, 'host' | 'role' | 'kind' | 'author' | 'created_at'>;
  /** The words of the prompt that the memory holds. */
  words: string[];
}

/** A message, a briefing, or what was injected for a prompt that is not stored. */
export interface TranscriptEntry {
  kind: 'message' | InjectionStep['kind'];
  at: string;
  frame?: MemoryRecord;
  /** It came from history, so no hook is known to have seen it. */
  imported?: boolean;
  /** The notes that correct it. */
  corrections: MemoryRecord[];
  told: ToldMemory[];
  /** Each piece of the mesh's news, as it was sent, or null once that is no longer kept. */
  news: (string | null)[];
}

export interface Transcript {
  session_id: string;
  host: string;
  /** Where `entries` begin among the session's `total`. */
  offset: number;
  total: number;
  entries: TranscriptEntry[];
}

/** Which entries: from `offset`, else those around a frame, else the last. */
export interface Window {
  offset?: number;
  around?: string;
  limit: number;
}

/** An entry whose text has not been read yet. */
interface Step {
  store: Store;
  at: number;
  frame?: { no: number; id: string; origin: Origin };
  injections: RecordedInjection[];
}

function stepsIn(store: Store, host: string, sessionId: string, only?: string): Step[] {
  const steps = new Map<unknown, Step>();
  const frames = store.all<{ no: number; id: string; origin: Origin; at: number }>(
    `SELECT f.no, f.id, f.origin, f.created_at AS at FROM sessions s JOIN frames f ON f.session = s.no
     WHERE s.id = ?1 AND s.host = ?2 AND (s.id <> '' OR f.id = ?3) ORDER BY f.no`,
    sessionId,
    host,
    only ?? '',
  );
  for (const frame of frames) steps.set(frame.id, { store, at: frame.at, frame, injections: [] });
  for (const injection of injectionsOf(store, host, sessionId)) {
    const key = injection.promptId ?? injection;
    const step = steps.get(key) ?? { store, at: injection.at, injections: [] };
    step.injections.push(injection);
    steps.set(key, step);
  }
  return [...steps.values()];
}

function entryOf(
  memory: Memory,
  { store, at, frame, injections }: Step,
  notes: MemoryRecord[],
): TranscriptEntry {
  const [record] = frame ? recordsNumbered(store, [frame.no]) : [];
  const told = injections
    .flatMap(({ items, at: sentAt }) => items.map((item) => reread(memory, item, sentAt)))
    .map((item): ToldMemory => {
      const source = memory.find(item.id)?.record;
      if (!source) return { ...item, words: [] };
      const { host, role, kind, author, created_at, content } = source;
      const words = record && item.match ? sharedWords(record.content, content) : [];
      return { ...item, source: { host, role, kind, author, created_at }, words };
    });
  return {
    kind: !record && injections[0] ? occasionOf(injections[0]) : 'message',
    at: isoTime(at),
    frame: record,
    imported: (frame && frame.origin !== 'hook') || undefined,
    corrections: notes.filter(({ parent }) => parent === frame?.id),
    told,
    news: injections.flatMap(({ news }) => (news ? (readTelling(memory, news) ?? [null]) : [])),
  };
}

/** Part of a session, with what it was told. Notes share the session that has no id, so each stands alone. */
export function transcriptOf(memory: Memory, host: string, sessionId: string, window: Window): Transcript {
  const { around, limit } = window;
  const stores = memory.existing();
  const steps = stores
    .flatMap((store) => stepsIn(store, host, sessionId, around))
    .sort((a, b) => a.at - b.at);
  const centre = around ? steps.findIndex(({ frame }) => frame?.id === around) : steps.length;
  const offset = window.offset ?? Math.max(0, Math.min(centre - Math.floor(limit / 2), steps.length - limit));
  const shown = steps.slice(offset, offset + limit);

  const ids = JSON.stringify(shown.flatMap(({ frame }) => frame?.id ?? []));
  const notes = stores.flatMap((store) =>
    selectRecords(store, `WHERE f.parent IN ${LIST} AND f.kind = 'correction'`, ids),
  );
  const entries = shown.map((step) => entryOf(memory, step, notes));
  return { session_id: sessionId, host, offset, total: steps.length, entries };
}
