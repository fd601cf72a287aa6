// The lines that several pages share.
import { type MemoryRecord, speakerOf, summarize } from '@hive-mind/shim-core/internal';
import type { Entity } from '../graph/entity.js';
import type { Decision } from './decisions.js';
import { cite, code, text } from './markdown.js';
import type { Wiki } from './wiki.js';

const MAX_HISTORY = 5;
const MAX_SUBJECTS = 4;
export function nameOf(wiki: Wiki, entity: Entity): string {
  const slug = wiki.slugs.get(entity);
  if (slug) return wiki.link(slug, entity.name);
  return (['file', 'symbol'].includes(entity.type) ? code : text)(entity.name);
}

export const quotation = (record: MemoryRecord, words: string): string =>
  `${speakerOf(record) === 'user' ? `You: “${text(words)}”` : text(words)} ${cite(record)}`;

export const subjectsOf = (wiki: Wiki, { record, text: words }: Decision): Entity[] =>
  wiki.subjectsOf(record, words);

/** Nothing, if there are none. */
export function seeAlso(wiki: Wiki, subjects: Entity[]): string[] {
  const names = [...new Set(subjects)].slice(0, MAX_SUBJECTS).map((entity) => nameOf(wiki, entity));
  return names.length > 0 ? [`See ${names.join(', ')}.`] : [];
}

export function decisionLines(wiki: Wiki, decision: Decision, onPageOf?: Entity): string[] {
  const { record, history } = decision;
  const older = history.slice(MAX_HISTORY).map(({ id }) => code(id));
  const details = [
    ...history.slice(0, MAX_HISTORY).map((old) => `Before: ${quotation(old.record, summarize(old.text))}`),
    ...(older.length > 0 ? [`Before that: ${older.join(', ')}`] : []),
    ...seeAlso(
      wiki,
      subjectsOf(wiki, decision).filter((entity) => entity !== onPageOf),
    ),
  ];
  return [`- ${quotation(record, summarize(decision.text))}`, ...details.map((line) => `  - ${line}`)];
}
