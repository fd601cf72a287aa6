// The latest sessions, from the cards that a briefing draws on.
import { type Card, cardOf, type Excerpt, newcomer, recentSessions } from '@hive-mind/core';
import { clip, localDay, passageFrom, quotePassage } from '@hive-mind/shim-core/internal';
import { quotation } from './lines.js';
import { cite, code, text } from './markdown.js';
import { withoutMarks } from './statements.js';
import type { Wiki } from './wiki.js';

const MAX_SESSIONS = 10;
const EXCERPT_CHARS = 240;
const NAME_CHARS = 100;

function quoted({ record, start, end }: Excerpt): string {
  const content = record.content.slice(0, end);
  const words = withoutMarks(quotePassage(content, passageFrom(content, start, EXCERPT_CHARS)), record.kind);
  // Part of a prompt may be pasted, so it is not given as the user's own words.
  return record.kind === 'prompt' ? `Prompt: “${text(words)}” ${cite(record)}` : quotation(record, words);
}

/** What a session left open is not given, since a later one may have done it. */
function cardLines({ branch, title, summary, aim, outcome, commits }: Card, at: number): string[] {
  const details = [
    ...(summary ? [{ record: summary, start: 0 }] : [aim, outcome]),
    ...commits.map((record) => ({ record, start: 0 })),
  ];
  const where = branch ? `, on ${code(clip(branch, NAME_CHARS))}` : '';
  const name = title ? `: ${text(clip(title.content, NAME_CHARS))} ${cite(title)}` : '';
  return [
    `- ${localDay(at)}${where}${name}`,
    ...details.flatMap((each) => (each ? `  - ${quoted(each)}` : [])),
  ];
}

/** Newest first. What scripts ran is left out. */
export function sessionLines({ views, key }: Wiki): string[] {
  const cards: string[][] = [];
  for (const session of recentSessions(views, newcomer({ key }), 0)) {
    if (cards.length === MAX_SESSIONS) break;
    const card = cardOf(views, session);
    if (card.aim || card.outcome) cards.push(cardLines(card, session.at));
  }
  return cards.flat();
}
