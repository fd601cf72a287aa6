/** A stretch of a text, in UTF-16 offsets. */
export interface Span {
  start: number;
  end: number;
}

/** A lone space is left as it is: replacing each with itself would be most of the work. */
export const oneLine = (text: string): string => text.replace(/\s{2,}|[^\S ]/g, ' ').trim();

/** The nearest offset at or before `offset` that does not split a surrogate pair. */
export function characterBoundary(text: string, offset: number): number {
  return (text.charCodeAt(offset) & 0xfc00) === 0xdc00 ? offset - 1 : offset;
}

export function clip(text: string, maxChars: number): string {
  return text.length <= maxChars ? text : `${text.slice(0, characterBoundary(text, maxChars - 1))}…`;
}

// Every branch starts with a character, not an assertion, so that the search can skip to the next of them.
const SENTENCE_END = /[.!?](?<![.!?]{2})[.!?]*["')\]`*]*(?=\s|$)|[。！？]+|\n/g;

/** Sentences and lines. `Intl.Segmenter` would do better, at 20 ms a start. */
export function sentences(text: string): Span[] {
  const spans: Span[] = [];
  SENTENCE_END.lastIndex = 0;
  for (let start = 0; start < text.length; ) {
    const end = SENTENCE_END.test(text) ? SENTENCE_END.lastIndex : text.length;
    const raw = text.slice(start, end);
    const length = raw.trim().length;
    const indent = raw.length - raw.trimStart().length;
    if (length > 0) spans.push({ start: start + indent, end: start + indent + length });
    start = end;
  }
  return spans;
}

/** For comparing two copies of a text, one of which a host may have reflowed. */
export const withoutSpace = (text: string): string => text.replace(/\s+/g, '');

/** The date of an instant where the user is, as 2026-03-14. `toLocaleDateString` would take 20 ms to start. */
export function localDay(instant: string | number): string {
  const date = new Date(instant);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
