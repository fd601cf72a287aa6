// Reads the failures that are stored.
import {
  errorIn,
  Facts,
  LIST,
  namesAnError,
  RARE_KIND,
  RECALLABLE,
  readFailure,
  recordsNumbered,
  selectRecords,
  type View,
} from '@hive-mind/core';
import type { MemoryRecord } from '@hive-mind/shim-core/internal';
import { isSameError, signatureOf } from './signature.js';

const LOOKED_AT = 2000;

/** The signature of a command's output. */
export function signatureIn(output: string, { mayHavePassed = false } = {}): string[] {
  const lines = errorIn(output).split('\n');
  return signatureOf(lines.filter((line) => !mayHavePassed || namesAnError(line)).join('\n'));
}

/** Those of the latest that pass a test of their error's lines, newest first. */
export function failuresWhere(views: View[], isWanted: (error: string) => boolean): MemoryRecord[] {
  const query = `SELECT no, content FROM frames f WHERE ${RARE_KIND} = 'failure' AND no >> 32 IN ${LIST} AND ${RECALLABLE}
    ORDER BY no DESC LIMIT ${LOOKED_AT}`;
  return views
    .flatMap(({ store, projects }) => {
      const rows = store.all<{ no: number; content: string }>(query, JSON.stringify(projects));
      return recordsNumbered(
        store,
        rows.filter(({ content }) => isWanted(readFailure(content).error)).map(({ no }) => no),
      );
    })
    .sort((a, b) => b.created_at.localeCompare(a.created_at));
}

export function sameFailures(views: View[], signature: string[]): MemoryRecord[] {
  // The longest word of a line is in it whatever else varies, and spares most failures the work of a signature.
  const keywords = signature.map((line) => line.split(' ').reduce((a, b) => (b.length > a.length ? b : a)));
  const mayBeSame = (error: string) => keywords.some((word) => error.toLowerCase().includes(word));
  return signature.length > 0
    ? failuresWhere(views, (error) => mayBeSame(error) && isSameError(signature, signatureOf(error)))
    : [];
}

/** The lessons that a model drew from a failure's own words, and that still hold. */
export function lessonsOf(views: View[], { id, turn = id }: MemoryRecord): MemoryRecord[] {
  const clauses =
    "WHERE f.turn <> f.id AND f.turn = ? AND f.kind = 'fact' AND f.parent = ? AND f.labels ->> 'learned' = 'lesson'";
  const lessons = views.flatMap(({ store }) => selectRecords(store, clauses, turn, id));
  const facts = lessons.length > 0 ? new Facts(views) : undefined;
  return lessons.filter((lesson) => ['active', 'suggested'].includes(facts?.learnedIn(lesson)?.status ?? ''));
}
