// The lines that several pages share.
import type { Fact, StandIn } from '@hive-mind/core';
import {
  type MemoryRecord,
  passageFrom,
  quotePassage,
  speakerOf,
  summarize,
} from '@hive-mind/shim-core/internal';
import type { Entity } from '../graph/entity.js';
import type { Decision } from './decisions.js';
import { cite, code, text } from './markdown.js';
import type { Wiki } from './wiki.js';

const MAX_HISTORY = 5;
const MAX_SUBJECTS = 4;
const STAND_IN_CHARS = 240;

export const DECISIONS_HEADING = 'Decisions and notes in force';

export function nameOf(wiki: Wiki, entity: Entity): string {
  const slug = wiki.slugs.get(entity);
  if (slug) return wiki.link(slug, entity.name);
  return (['file', 'symbol'].includes(entity.type) ? code : text)(entity.name);
}

/** Who says it, unless that is the agent in a reply, or is not known. */
function creditFor(record: MemoryRecord): string | undefined {
  const speaker = speakerOf(record);
  if (speaker === 'note') return { user: 'Your note', agent: "An agent's note" }[record.author as string];
  return speaker === 'assistant' ? undefined : speaker.replace(/^./, (first) => first.toUpperCase());
}

export function quotation(record: MemoryRecord, words: string): string {
  const isTyped = speakerOf(record).startsWith('user');
  const credit = isTyped ? 'You' : creditFor(record);
  const quoted = isTyped ? `“${text(words)}”` : text(words);
  return `${credit ? `${credit}: ` : ''}${quoted} ${cite(record)}`;
}

/** An answer's frame quotes the agent's question, which is not the user's word. */
function factQuotation({ record, text: words }: Pick<Fact, 'record' | 'text'>): string {
  const [, question, answer] = (record.kind === 'answer' && /^> (.*)\n+([\s\S]+)/.exec(words)) || [];
  return question && answer
    ? `Asked “${text(question)}” ${quotation(record, summarize(answer))}`
    : quotation(record, summarize(words));
}

export const subjectsOf = (wiki: Wiki, { record, text: words }: Decision): Entity[] =>
  wiki.subjectsOf(record, words);

/** Nothing, if there are none. */
function seeAlso(wiki: Wiki, subjects: Entity[]): string[] {
  const names = [...new Set(subjects)].slice(0, MAX_SUBJECTS).map((entity) => nameOf(wiki, entity));
  return names.length > 0 ? [`See ${names.join(', ')}.`] : [];
}

export function decisionLines(wiki: Wiki, decision: Decision, onPageOf?: Entity): string[] {
  const { history } = decision;
  const older = history.slice(MAX_HISTORY).map(({ id }) => code(id));
  const details = [
    ...history.slice(0, MAX_HISTORY).map((old) => `Before: ${factQuotation(old)}`),
    ...(older.length > 0 ? [`Before that: ${older.join(', ')}`] : []),
    ...seeAlso(
      wiki,
      subjectsOf(wiki, decision).filter((entity) => entity !== onPageOf),
    ),
  ];
  return [`- ${factQuotation(decision)}`, ...details.map((line) => `  - ${line}`)];
}

/** Words that no longer stand are never given without those that do, which come first. */
export function replacementLines({ record, start }: StandIn, before: string[]): string[] {
  const words = quotePassage(record.content, passageFrom(record.content, start, STAND_IN_CHARS));
  return [`- ${quotation(record, words)}`, ...before.map((line) => `  - Before: ${line}`)];
}
