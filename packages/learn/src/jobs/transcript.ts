// A session as a model is shown it. Each message is one line, so no text can pass for another speaker's.
import {
  characterBoundary,
  type Kind,
  type MemoryRecord,
  oneLine,
  type Span,
  typedSentences,
} from '@hive-mind/shim-core/internal';

/** How each kind is introduced, and how many of its characters are shown. */
const LINES: Partial<Record<Kind, [label: string, chars: number]>> = {
  prompt: ['USER', 1500],
  answer: ['USER, ANSWERING', 800],
  refusal: ['USER, REFUSING AN ACTION', 800],
  reply: ['AGENT', 1200],
  recap: ['AGENT', 400],
  plan: ['APPROVED PLAN', 1500],
  failure: ['FAILED', 500],
  commit: ['COMMIT', 160],
};
const PASTED_CHARS = 600;
const ACTIVITY_CHARS = 300;
const SHARE_OF_START = 0.7;

/** A message opens with what it is about, and closes with what came of it. */
function shortened(text: string, chars: number): string {
  const line = oneLine(text);
  if (line.length <= chars) return line;
  const start = characterBoundary(line, Math.round(SHARE_OF_START * chars));
  return `${line.slice(0, start)} […] ${line.slice(characterBoundary(line, line.length - chars + start))}`;
}

/** The sentences of a frame that the user typed. */
export const typedIn = ({ role, author, content }: MemoryRecord): Span[] =>
  role === 'user' && author === 'user' ? typedSentences(content) : [];

export function linesOf(record: MemoryRecord): string[] {
  const { kind, content, files = [], commands = [] } = record;
  const [label, chars] = LINES[kind] ?? ['OTHER', PASTED_CHARS];
  const ownEnd = kind === 'prompt' ? (typedIn(record).at(-1)?.end ?? 0) : content.length;
  const parts: [label: string, text: string, chars: number][] = [
    [label, content.slice(0, ownEnd), chars],
    ['PASTED', content.slice(ownEnd).replace(/^\W+$/, ''), PASTED_CHARS],
    ['EDITED', files.join(', '), ACTIVITY_CHARS / 2],
    ['RAN', commands.map((line) => shortened(line, ACTIVITY_CHARS / 3)).join(' ; '), ACTIVITY_CHARS],
  ];
  return parts
    .filter(([, text]) => text.trim())
    .map(([name, text, most]) => `${name}: ${shortened(text, most)}`);
}

export const transcriptOf = (records: MemoryRecord[]): string => records.flatMap(linesOf).join('\n');

/** A model may copy a line with its label. */
export const withoutSpeaker = (quote: string): string => quote.replace(/^[A-Z][A-Z, ]{2,24}: /, '');

/** All that a model may be shown of a frame. It opens with the frame's text, so offsets into that still hold. */
export const allOf = ({ content, files = [], commands = [] }: MemoryRecord): string =>
  [content, files.join(', '), commands.join(' ; ')].filter(Boolean).join('\n');
