import type { ComponentChildren } from 'preact';

function marked(text: string, words: string[]): ComponentChildren {
  if (words.length === 0) return text;
  return text.split(/([\p{L}\p{N}]+)/u).map((part) => (words.includes(part) ? <mark>{part}</mark> : part));
}

const withoutMarks = (prose: string) => prose.replace(/(?<![^\s…])#{2,6} |\*\*(?=\S)([^*]+)\*\*/g, '$1');

/** One line of a memory, in which `words` stand out. A reply is Markdown, and its code is set as code. */
export const Passage = ({
  text,
  words = [],
  isMarkdown,
}: {
  text: string;
  words?: string[];
  isMarkdown?: boolean;
}) => (
  <span class="passage">
    {isMarkdown
      ? withoutMarks(text)
          .split(/`+([^`]+)`+/)
          .map((part, index) => (index % 2 ? <code>{marked(part, words)}</code> : marked(part, words)))
      : marked(text, words)}
  </span>
);
