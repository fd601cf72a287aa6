// Whether memory is worth interrupting the model for. Silence beats noise.
import type { Settings } from '@hive-mind/shim-core/internal';
import { isKnown, type Query, readablePart, weightOf } from './query.js';
import type { Match } from './ranking.js';

/** What the wording of a prompt says about its need for the past, apart from its topic. */
export type Stance =
  'asks about the past' | 'speaks of the project' | 'names a task or a fault' | 'asks for something new';

const BASE_BAR = 0.35;
/** Every word is another chance of a coincidence, and chances add up as a square root does. */
const BAR_PER_ROOT_WEIGHT = 0.55;
/** A plan or a log shares many words with any other from its project, so there each that is known raises the bar. */
const LONG_PROMPT_WEIGHT = 3.5;
const BAR_PER_FURTHER_WEIGHT = 0.28;
/** Every frame is another chance of a coincidence. Rarity allows for most of that already. */
const BAR_PER_TENFOLD_FRAMES = 0.08;
const BAR_BY_STANCE: Record<Stance, number> = {
  'asks about the past': -0.8,
  'speaks of the project': -0.3,
  'names a task or a fault': 0,
  'asks for something new': 0.45,
};
const BAR_BY_EAGERNESS: Record<Settings['eagerness'], number> = { quiet: 1.25, balanced: 1, eager: 0.75 };
/** A short prompt cannot score high, so the bar is never above what holding all of it would score. */
const WHOLE_PROMPT = 1.15;
/** One everyday word stays below this. */
const LOWEST_WHOLE_PROMPT = 0.95;
/** A session's first prompt often needs the past, and a later one seldom does. */
const BAR_WHEN_UNDER_WAY = 0.6;
/** A few words that lean on the turn before stay below this. */
const LOWEST_UNDER_WAY = 2;
/** The past must say more on the topic than the agent has said in this session. */
const BAR_PER_OWN_WEIGHT = 0.7;
/** With more telling terms than this, a prompt shares a few with any turn, so a match that holds little of it is doubted. */
const WORDY_TERMS = 24;
const LITTLE_OF_PROMPT = 0.4;
const BAR_FOR_LITTLE = 1.5;
/** A turn that holds this much of a question is likely to answer it. */
const ALL_OF_QUESTION = 0.9;

// Phrases, not patterns: a hook would spend longer compiling a pattern than running it. `^` is the start.
const phrases = (list: string) => list.split('|').map((phrase) => ` ${phrase.trim()} `);
const OF_THE_PAST =
  phrases(`did we|didn t we|didnt we|did i|did you|we did|had we|have we|were we|do we|are we|we decided
  |we agreed|we settled|we chose|we picked|we ended|we went|we had|we were|we discussed|you said|remind me|remember
  |last time|was there|what was|what were|what caused|what happened|why is our|why is the|why are the|why does the|again`);
const OF_THE_PROJECT = phrases('we|our');
const OF_ANY_PROJECT =
  phrases(`difference between|explain|vs|versus|in general|how do i|how would i|how can i|how do you
  |what is a|what is an|when should i|when would i|example`);
const QUESTION_OPENINGS = phrases('why|what|where|when|which|who|how|did|was|were|remind|remember');
const ORDERS = ['add', 'set up', 'create', 'write', 'put', 'make', 'generate', 'turn'];
const OPENINGS = ['^', '^ please', '^ can you', '^ could you'];

export function stanceOf(prompt: string): Stance {
  const words = ` ^ ${readablePart(prompt)
    .toLowerCase()
    .match(/[a-z\d]+/g)
    ?.join(' ')} `;
  const holdsAny = (list: string[]) => list.some((phrase) => words.includes(phrase));
  if (holdsAny(OF_THE_PAST)) return 'asks about the past';
  if (OPENINGS.some((opening) => ORDERS.some((order) => words.startsWith(` ${opening} ${order} `))))
    return 'asks for something new';
  if (holdsAny(OF_THE_PROJECT)) return 'speaks of the project';
  return holdsAny(OF_ANY_PROJECT) ? 'asks for something new' : 'names a task or a fault';
}

/** Many people type no question mark. */
export function asksAnything(prompt: string): boolean {
  const [opening] = prompt.trimStart().toLowerCase().split(' ', 1);
  return prompt.includes('?') || prompt.includes('？') || QUESTION_OPENINGS.includes(` ${opening} `);
}

/** As in "do we still use Redis?". */
export const asksWhatHolds = (prompt: string): boolean =>
  prompt.includes('?') &&
  [' still ', ' anymore', ' any more', ' end up ', ' currently'].some((cue) => prompt.includes(cue));

/** Where a prompt stands in its session. */
export interface Footing {
  /** The model has no finished turn of this session in its context. */
  isFirst: boolean;
  isQuestion: boolean;
  /** The most of the prompt's weight that any one reply of the session holds. */
  alreadySaid: number;
}

/** The score that a match must reach, if its turn holds the terms `matched`. */
export function barFor(
  { terms, frames }: Query,
  stance: Stance,
  { isFirst, isQuestion, alreadySaid }: Footing,
  eagerness: Settings['eagerness'],
  matched = terms,
): number {
  const weight = weightOf(terms);
  const byWords =
    BASE_BAR +
    BAR_PER_ROOT_WEIGHT * Math.sqrt(weight) +
    BAR_PER_FURTHER_WEIGHT * Math.max(0, weightOf(terms.filter(isKnown)) - LONG_PROMPT_WEIGHT) +
    BAR_PER_TENFOLD_FRAMES * Math.log10(frames) +
    BAR_BY_STANCE[stance];
  const opening = Math.min(byWords, Math.max(LOWEST_WHOLE_PROMPT, WHOLE_PROMPT * weight));
  const telling = terms.filter((term) => term.telling).length;
  const isWordy = telling > WORDY_TERMS;
  const isAnswered = telling > 1 && weightOf(matched) >= ALL_OF_QUESTION * weight;
  const standsAlone = isFirst || (isQuestion && !isWordy && (stance === 'asks about the past' || isAnswered));
  const bar = standsAlone ? opening : Math.max(LOWEST_UNDER_WAY, opening + BAR_WHEN_UNDER_WAY);
  const doubt = isWordy && weightOf(matched) < LITTLE_OF_PROMPT * weight ? BAR_FOR_LITTLE : 1;
  return (bar + BAR_PER_OWN_WEIGHT * alreadySaid) * doubt * BAR_BY_EAGERNESS[eagerness];
}

/** Once a model has learned from a project, its briefing says more, and a later prompt needs less. */
const BAR_UNDER_WAY_ONCE_LEARNED = 1.2;
/** A question may get learned facts alone below the bar, since they are short, and their cues allow for other words. */
const BAR_FOR_FACTS_ALONE = 0.7;

/** In a project that has learned facts: the bar for turns, and that for facts. */
export function barsOnceLearned(
  bar: number,
  { terms }: Query,
  stance: Stance,
  { isFirst, isQuestion }: Footing,
): [turns: number, facts: number] {
  const isWordy = terms.filter((term) => term.telling).length > WORDY_TERMS;
  const asks =
    isQuestion &&
    !isWordy &&
    stance !== 'asks for something new' &&
    (isFirst || stance === 'asks about the past');
  if (asks) return [bar, BAR_FOR_FACTS_ALONE * bar];
  const raised = isFirst ? bar : BAR_UNDER_WAY_ONCE_LEARNED * bar;
  return [raised, raised];
}

/** A turn that shares only workaday words with the prompt is not about it, unless it is from the day asked about. */
export const isOnTopic = ({ matched, signals }: Match): boolean =>
  signals.date > 0 || matched.some((term) => term.telling);
