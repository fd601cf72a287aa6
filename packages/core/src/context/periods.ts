// "What was I working on yesterday?" asks for that day's sessions, and not for a turn that holds its words.

import type { Audience } from '@hive-mind/shim-core/internal';
import { tellingTerms } from '../facts/claims.js';
import type { View } from '../memory.js';
import { type Period, periodNamedIn } from '../search/dates.js';
import { rangesOf } from '../search/postings.js';
import { tokenize } from '../search/tokenizer.js';
import type { Quote } from './compose.js';
import { cardOf, quoteCard, recentSessions } from './session-cards.js';

const MAX_SESSIONS = 4;
const MAX_QUESTION_CHARS = 120;
const ASKS_WHAT = /\b(?:what|which|where|show me|recap|summar\w+|remind me|catch me up|list)\b/i;
/** What such a question says besides. */
const PLAIN_WORDS = `yesterday today last this week month morning night ago day days monday tuesday wednesday thursday friday
  saturday sunday january february march april may june july august september october november december three four five six
  working worked work doing done do get got accomplish accomplished achieve achieved leave left off up recap summary summarise summarize
  catch list show finish finished complete completed things project repo here session sessions progress talk discuss discussed`;

export const asksWhatWasDone = (text: string): boolean =>
  text.length <= MAX_QUESTION_CHARS &&
  ASKS_WHAT.test(text) &&
  !/\b(?:should|shall|will|can (?:i|we)|to do)\b/i.test(text);

/** The period, if the text asks what was done in it, and names no topic. */
export function periodAskedAbout(views: View[], text: string): Period | undefined {
  if (!asksWhatWasDone(text)) return undefined;
  const period = periodNamedIn(text, rangesOf(views));
  const plain = period && tokenize(PLAIN_WORDS);
  return plain && tellingTerms(text).every((term) => plain.includes(term) || term < 'a') ? period : undefined;
}

export function workDuring(views: View[], audience: Audience, period: Period): Quote[][] {
  const typed = recentSessions(views, audience, 0, period);
  return (typed.length > 0 ? typed : recentSessions(views, audience, 1, period))
    .slice(0, MAX_SESSIONS)
    .map((session) => quoteCard({ ...cardOf(views, session, period), open: undefined }, undefined, 0.5))
    .filter((card) => card.length > 0);
}
