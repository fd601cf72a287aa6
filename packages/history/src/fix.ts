// When an error was seen, and what mended it.
import { failuresWhere, lessonsOf, sameFailures, signatureIn } from '@hive-mind/actions';
import { headlineOf, readFailure, tokenize, type View } from '@hive-mind/core';
import type { MemoryRecord } from '@hive-mind/shim-core/internal';

export interface Sighting {
  id: string;
  session_id: string;
  host: string;
  created_at: string;
  command: string;
  error: string;
  /** What was done before the command passed. It is empty if nothing was, and null if it was not seen to pass. */
  mended_by: string[] | null;
  /** It was not run again, and `mended_by` is the like command that passed. */
  is_changed?: boolean;
  /** A model's. */
  lesson?: string;
}

function sightingOf(views: View[], record: MemoryRecord): Sighting {
  const { id, session_id, host, created_at } = record;
  const { command, error, mend, mendAt, isChanged } = readFailure(record.content);
  const [lesson] = lessonsOf(views, record).map(({ content }) => headlineOf(content));
  return {
    id,
    session_id,
    host,
    created_at,
    command,
    error,
    mended_by: mendAt === undefined ? null : mend,
    is_changed: isChanged || undefined,
    lesson,
  };
}

/** A person may type only a few words of an error. */
function holdingAll(views: View[], text: string): MemoryRecord[] {
  const terms = tokenize(text);
  return failuresWhere(views, (error) => {
    const held = new Set(tokenize(error));
    return terms.length > 0 && terms.every((term) => held.has(term));
  });
}

/** Those that were mended come first, and then the newest. */
export function sightingsOf(
  views: View[],
  error: string,
  limit: number,
): { seen: number; sightings: Sighting[] } {
  const same = sameFailures(views, signatureIn(error));
  const found = same.length > 0 ? same : holdingAll(views, error);
  const isMended = ({ content }: MemoryRecord) => Number(readFailure(content).mend.length > 0);
  const best = found.toSorted((a, b) => isMended(b) - isMended(a)).slice(0, limit);
  return { seen: found.length, sightings: best.map((record) => sightingOf(views, record)) };
}
