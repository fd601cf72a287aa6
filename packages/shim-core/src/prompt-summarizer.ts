import { statementsIn } from './statements.js';
import { characterBoundary, oneLine, type Span, sentences } from './text.js';

const SUMMARY_CHARS = 240;

/** As many whole sentences from `start` as fit in `maxChars`; failing that, whole words. */
export function passageFrom(text: string, start: number, maxChars: number): Span {
  if (text.length - start <= maxChars) return { start, end: text.length };
  const window = text.slice(start, start + maxChars + 1);
  const fitting = sentences(window).findLast(({ end }) => end <= maxChars)?.end ?? 0;
  const length = [fitting, window.lastIndexOf(' ')].find((cut) => cut >= maxChars / 2) ?? maxChars;
  return { start, end: characterBoundary(text, start + length) };
}

/** The opening of a message or, if that would miss it, the rule or decision that it states. */
export function keyPassage(text: string, maxChars: number): Span {
  const opening = passageFrom(text, 0, maxChars);
  if (opening.end === text.length) return opening;
  const [stated] = statementsIn(text);
  return stated && stated.end > opening.end ? passageFrom(text, stated.start, maxChars) : opening;
}

/** A passage on one line, with an ellipsis wherever text was left out. */
export function quotePassage(text: string, { start, end }: Span): string {
  return `${start > 0 ? '…' : ''}${oneLine(text.slice(start, end))}${end < text.length ? '…' : ''}`;
}

/** Extractive: every word of a summary is in the message, so it holds nothing that redaction took out. */
export function summarize(text: string, maxChars = SUMMARY_CHARS): string {
  return quotePassage(text, keyPassage(text, maxChars - 2));
}
