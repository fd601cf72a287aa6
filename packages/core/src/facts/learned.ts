// What a model learned is a frame in the turn that it quotes. Its first line is the fact, and its labels say the rest.
import { type Labels, type MemoryRecord, shortHash } from '@hive-mind/shim-core/internal';
import { keyOf } from './key.js';

/** A `request` or a `procedure` counts only once it has been seen in several sessions. */
export const LEARNED_TYPES = ['rule', 'decision', 'lesson', 'summary', 'request', 'procedure'] as const;
export type LearnedType = (typeof LEARNED_TYPES)[number];
export type LearnedKind = `learned ${LearnedType}`;

export interface LearnedLabels {
  learned: LearnedType;
  /** The words of its parent that it rests on. */
  quote: string;
  /** Other words that it is found by. */
  cues?: string;
  /** The time of the last frame that the model was shown. */
  until: string;
  /** The host or the server that was asked. */
  by?: string;
  /** The earlier facts that it repeats, or has taken a name from. */
  sources?: string;
  /** The key of the fact that it replaces and, if the user wrote or accepted that one, the frame that says it. */
  replaces?: string;
  replaces_in?: string;
  /** The key of the user's own rule that it puts in other words. */
  restates?: string;
  /** What a procedure would be called as a skill. */
  name?: string;
}

type Labelled = { kind: MemoryRecord['kind']; labels?: Labels };

export const learnedLabels = ({ kind, labels }: Labelled): Partial<LearnedLabels> =>
  (kind === 'fact' && labels) || {};

export const headlineOf = (content: string): string => content.split('\n', 1)[0] ?? '';

/** Every saying of one learned fact has the same. */
export const learnedKey = ({ content }: Pick<MemoryRecord, 'content'>): string => keyOf(headlineOf(content));

/** The text by which a frame is found. What does not count yet is found by none. */
export function searchableText(frame: Labelled & { content: string }): string {
  const { learned } = learnedLabels(frame);
  const cues = frame.labels?.cues;
  if (learned === 'request' || learned === 'procedure') return '';
  return cues ? `${frame.content}\n${cues}` : frame.content;
}

/** The same for every fact of one type that is learned from the same words, however it is worded. */
export function groundsOf(fact: Labelled & Pick<MemoryRecord, 'parent'>): string {
  const { learned = '', quote = '' } = learnedLabels(fact);
  return shortHash('grounds', fact.parent ?? '', learned, keyOf(quote));
}
