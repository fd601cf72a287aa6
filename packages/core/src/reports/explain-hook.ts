import { type Audience, type Project, REASONS } from '@hive-mind/shim-core/internal';
import { newcomer, previewReader } from '../context/audience.js';
import { choose, type Verdict } from '../context/choose.js';
import { quotePeriod, quoteVerdict } from '../context/recall.js';
import type { Memory } from '../memory.js';
import type { Stance } from '../search/gate.js';
import { isKnown } from '../search/query.js';
import { rounded } from '../search/search.js';

export interface HookExplanation {
  injects: boolean;
  reason: string;
  stance: Stance;
  /** The score that the best match must reach. */
  bar: number;
  best?: { id: string; score: number };
  /** Each term of the prompt, with its weight. */
  terms: Record<string, number>;
  /** The terms that no frame holds. */
  unknown: string[];
  /** The frames that it would quote. */
  ids: string[];
}

function reasonFor({ query, best, bar, stance, footing }: Verdict, isQuoted: boolean): string {
  if (!query.terms.some((term) => term.telling) && !query.period)
    return 'No word of the prompt names a topic.';
  if (!best) return 'No turn shares enough of its telling words.';
  const comparison = `The best turn scores ${best.score.toFixed(2)}, and the bar is ${bar.toFixed(2)} for a ${footing.isFirst ? 'first' : 'later'} prompt of this length that ${stance}.`;
  return best.score < bar || isQuoted ? comparison : `${comparison} But it does not fit in "prompt_bytes".`;
}

/** What the prompt hook would do with `prompt` in a session that has been told nothing yet, and has `session`'s turns. */
export function explainHook(
  memory: Memory,
  project: Project,
  prompt: string,
  session?: Partial<Audience>,
): HookExplanation {
  const audience = { ...newcomer(project), ...session };
  const { closed, verdict, sessions, injection } = memory.as(previewReader(memory, audience), () => {
    const verdict = choose(memory, audience, prompt);
    const maxBytes = memory.settings.prompt_bytes;
    const sessions = quotePeriod(memory, audience, prompt, maxBytes);
    return {
      closed: memory.whyClosed(project),
      verdict,
      sessions,
      injection: sessions ? sessions.injection : quoteVerdict(memory, audience, verdict, maxBytes),
    };
  });
  const { query, stance, bar, best } = verdict;
  const why = sessions
    ? 'It asks what was done on certain days, so it gets their sessions, if there are any.'
    : reasonFor(verdict, injection !== undefined);
  return {
    injects: injection !== undefined,
    reason: closed ? REASONS[closed] : why,
    stance,
    bar: rounded(bar),
    best: best && { id: best.frame.id, score: rounded(best.score) },
    terms: Object.fromEntries(query.terms.map(({ text, weight }) => [text, rounded(weight)])),
    unknown: query.terms.filter((term) => !isKnown(term)).map(({ text }) => text),
    ids: injection?.items.map(({ id }) => id) ?? [],
  };
}
