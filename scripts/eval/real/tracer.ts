// An injected line is traced to its turn by the words that it quotes, so a paraphrase is not seen.
// A learned line is traced by its sources instead.

import type { MemoryRecord } from '@hive-mind/shim-core/internal';
import type { TurnKey } from './labels.js';
import type { Turn } from './turns.js';

const PHRASE_WORDS = 5;
/** As in `- [2026-06-02 codex 6dtxzpq8nxygpy] user (outdated): `. */
const ATTRIBUTION = /^- \[[^\]]*\] [^:]*: /;

export interface TracedLine {
  text: string;
  /** The turns that it fits best. */
  sources: TurnKey[];
  isMarkedOutdated: boolean;
}

/** Every run of some words. A shorter text is one phrase. */
function phrasesOf(text: string): string[] {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const count = words.length && Math.max(1, words.length - PHRASE_WORDS + 1);
  return Array.from({ length: count }, (_, at) => words.slice(at, at + PHRASE_WORDS).join(' '));
}

export class Tracer {
  private readonly holders = new Map<string, Set<TurnKey>>();
  private readonly sessions = new Map<TurnKey, string | undefined>();

  constructor(
    turns: (Pick<Turn, 'key' | 'prompt' | 'replies' | 'asides'> & Partial<Pick<Turn, 'session'>>)[],
    private readonly quoted = new Map<string, MemoryRecord[]>(),
  ) {
    for (const { key, prompt, replies, asides, session } of turns) {
      this.sessions.set(key, session?.id);
      for (const phrase of [prompt, ...replies, ...asides].flatMap(phrasesOf))
        this.holders.set(phrase, (this.holders.get(phrase) ?? new Set<TurnKey>()).add(key));
    }
  }

  /** The lines that quote a turn. */
  trace(injected: string): TracedLine[] {
    return injected.split('\n').flatMap((text) => {
      const attribution = ATTRIBUTION.exec(text)?.[0] ?? '';
      const learnedFrom = this.quoted.get(/(\w+)\]/.exec(attribution)?.[1] ?? '');
      const sources =
        learnedFrom?.flatMap((record) => this.turnsHolding(record)) ??
        this.bestFits(text.slice(attribution.length));
      const isMarkedOutdated = /outdated|replaced by/.test(attribution);
      return sources.length > 0 ? [{ text, sources, isMarkedOutdated }] : [];
    });
  }

  private turnsHolding({ content, session_id }: MemoryRecord): TurnKey[] {
    return this.bestFits(content, (key) => this.sessions.get(key) === session_id);
  }

  private bestFits(quotation: string, isCandidate = (_: TurnKey) => true): TurnKey[] {
    const shared = new Map<TurnKey, number>();
    for (const phrase of phrasesOf(quotation))
      for (const key of this.holders.get(phrase) ?? [])
        if (isCandidate(key)) shared.set(key, (shared.get(key) ?? 0) + 1);
    const most = Math.max(...shared.values());
    return [...shared].flatMap(([key, count]) => (count === most ? [key] : []));
  }
}

export const quotesAny = (lines: TracedLine[], wanted: TurnKey[]): boolean =>
  lines.some(({ sources }) => sources.some((key) => wanted.includes(key)));
