import { type Audience, isFolderAllowed, isSwitchedOff, type Project } from '@hive-mind/shim-core/internal';
import { newcomer } from '../context/audience.js';
import { choose, type Verdict } from '../context/choose.js';
import { quoteVerdict } from '../context/recall.js';
import type { Memory } from '../memory.js';
import type { Stance } from '../search/gate.js';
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

function whySwitchedOff({ settings }: Memory, project: Project): string | undefined {
  if (isSwitchedOff(settings)) return 'Memory is paused.';
  if (!settings.inject) return 'The "inject" setting is off.';
  return isFolderAllowed(settings, project.checkout ?? project.root ?? '', project)
    ? undefined
    : 'The "exclude" or "allow" setting leaves this folder out.';
}

function reasonFor({ query, best, bar, stance }: Verdict, isQuoted: boolean): string {
  if (!query.terms.some((term) => term.telling) && !query.period)
    return 'No word of the prompt names a topic.';
  if (!best) return 'No turn shares enough of its telling words.';
  const comparison = `The best turn scores ${best.score.toFixed(2)}, and the bar is ${bar.toFixed(2)} for a prompt of this length that ${stance}.`;
  return best.score < bar || isQuoted ? comparison : `${comparison} But it does not fit in "prompt_bytes".`;
}

/** What the prompt hook would do with `prompt` in a session that has been told nothing yet, and has `session`'s turns. */
export function explainHook(
  memory: Memory,
  project: Project,
  prompt: string,
  session?: Pick<Audience, 'host' | 'sessionId'>,
): HookExplanation {
  const audience = { ...newcomer(project), ...session };
  const verdict = choose(memory, audience, prompt);
  const { query, stance, bar, best } = verdict;
  const off = whySwitchedOff(memory, project);
  const injection = off ? undefined : quoteVerdict(memory, audience, verdict, memory.settings.prompt_bytes);
  return {
    injects: injection !== undefined,
    reason: off ?? reasonFor(verdict, injection !== undefined),
    stance,
    bar: rounded(bar),
    best: best && { id: best.frame.id, score: rounded(best.score) },
    terms: Object.fromEntries(query.terms.map(({ text, weight }) => [text, rounded(weight)])),
    unknown: query.terms.filter(({ postings }) => postings.flat().length === 0).map(({ text }) => text),
    ids: injection?.items.map(({ id }) => id) ?? [],
  };
}
