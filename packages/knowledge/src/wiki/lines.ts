// The lines that several pages share.
import { type MemoryRecord, speakerOf, summarize } from '@hive-mind/shim-core/internal';
import type { Entity } from '../graph/entity.js';
import type { Decision } from './decisions.js';
import { cite, code, text } from './markdown.js';
import { opening, ruling } from './statements.js';
import type { Wiki } from './wiki.js';

const MAX_HISTORY = 5;
const MAX_SUBJECTS = 4;
/** "Yes, do it" explains nothing. */
const MIN_PROMPT_CHARS = 40;
const MAX_PROMPT_CHARS = 200;

export function nameOf(wiki: Wiki, entity: Entity): string {
  const slug = wiki.slugs.get(entity);
  if (slug) return wiki.link(slug, entity.name);
  return (['file', 'symbol'].includes(entity.type) ? code : text)(entity.name);
}

export const quotation = (record: MemoryRecord, words: string): string =>
  `${speakerOf(record) === 'user' ? `You: “${text(words)}”` : text(words)} ${cite(record)}`;

export const earlierWords = (old: MemoryRecord): string =>
  old.role === 'assistant' ? opening(old) : ruling(old);

export function subjectsOf(wiki: Wiki, { record, reply }: Decision): Entity[] {
  return [
    ...wiki.subjectsOf(record, ruling(record)),
    ...(reply ? wiki.subjectsOf(reply, opening(reply)) : []),
  ];
}

/** Nothing, if there are none. */
export function seeAlso(wiki: Wiki, subjects: Entity[]): string[] {
  const names = [...new Set(subjects)].slice(0, MAX_SUBJECTS).map((entity) => nameOf(wiki, entity));
  return names.length > 0 ? [`See ${names.join(', ')}.`] : [];
}

export function decisionLines(wiki: Wiki, decision: Decision, onPageOf?: Entity): string[] {
  const { record, prompt, reply, history } = decision;
  const older = history.slice(MAX_HISTORY).map(({ id }) => code(id));
  const details = [
    ...(prompt && prompt.content.length >= MIN_PROMPT_CHARS
      ? [`Asked: “${text(summarize(prompt.content, MAX_PROMPT_CHARS))}” ${cite(prompt)}`]
      : []),
    ...(reply ? [`Answer: ${quotation(reply, opening(reply))}`] : []),
    ...history.slice(0, MAX_HISTORY).map((old) => `Before: ${quotation(old, earlierWords(old))}`),
    ...(older.length > 0 ? [`Before that: ${older.join(', ')}`] : []),
    ...seeAlso(
      wiki,
      subjectsOf(wiki, decision).filter((entity) => entity !== onPageOf),
    ),
  ];
  return [`- ${quotation(record, ruling(record))}`, ...details.map((line) => `  - ${line}`)];
}
