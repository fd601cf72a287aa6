// The index holds the stems of whole words, so a word that is still being typed would find nothing.
import { LIST, quoted, tokenize, type View } from '@hive-mind/core';
import { WORD } from './shared-words.js';

const MIN_LETTERS = 2;
/** What has been typed can be longer than its word's stem, as "migrati" is. */
const MAX_ENDING = 5;
const SAMPLED_FRAMES = 20;

function textsMatching(views: View[], expression: string, limit: number): string[] {
  const query = `SELECT concat_ws(' ', content, files, commands) AS text FROM frames WHERE no IN (
    SELECT rowid FROM frame_terms(?) WHERE rowid >> 32 IN ${LIST} ORDER BY rowid DESC LIMIT CAST(? AS INTEGER))`;
  return views
    .flatMap(({ store, projects }) =>
      store.all<{ text: string }>(query, expression, JSON.stringify(projects), limit),
    )
    .map(({ text }) => text);
}

function commonestWord(texts: string[], start: string): string | undefined {
  const uses = new Map<string, number>();
  for (const word of texts.join(' ').toLowerCase().match(WORD) ?? []) {
    if (word.startsWith(start)) uses.set(word, (uses.get(word) ?? 0) + 1);
  }
  return [...uses].sort((a, b) => b[1] - a[1])[0]?.[0];
}

/** If the query ends in a word that no frame holds, finishes it as a word that some do. */
export function completeQuery(views: View[], query: string): string {
  const typed = /[\p{L}\p{N}]*$/u.exec(query)?.[0].toLowerCase() ?? '';
  const [term] = tokenize(typed);
  if (!term || textsMatching(views, quoted(term), 1).length > 0) return query;

  for (let kept = term.length; kept >= Math.max(MIN_LETTERS, term.length - MAX_ENDING); kept--) {
    const texts = textsMatching(views, `${quoted(term.slice(0, kept))}*`, SAMPLED_FRAMES);
    if (texts.length > 0) return query + (commonestWord(texts, typed)?.slice(typed.length) ?? '');
  }
  return query;
}
