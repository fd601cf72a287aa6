// Text for a terminal. A pipe gets it plain, and with its lines as they are.
import { tokenize } from '@hive-mind/core';
import colours from 'picocolors';
import wrap from 'wrap-ansi';

const { stdout, env } = process;
const MIN_WIDTH = 20;
const MAX_WIDTH = 120;

export const style = colours.createColors(Boolean(stdout.isTTY) && !env.NO_COLOR && env.TERM !== 'dumb');

export function wrapped(text: string, indent: string): string[] {
  const width = Math.max(MIN_WIDTH, Math.min(stdout.columns || MAX_WIDTH, MAX_WIDTH) - indent.length);
  return text.split('\n').flatMap((line) => {
    const own = /^\s*/.exec(line)?.[0] ?? '';
    const parts = stdout.isTTY
      ? wrap(line, Math.max(MIN_WIDTH, width - own.length))
          .split('\n')
          .map((part) => own + part)
      : [line];
    return parts.map((part) => (indent + part).trimEnd());
  });
}

/** Names in a column, each with its text beside it. One that has none is left out. */
export function fields(rows: [name: string, text: string | undefined][], indent = ''): string[] {
  const shown = rows.filter(([, text]) => text);
  const width = indent.length + Math.max(...shown.map(([name]) => name.length)) + 2;
  return shown.flatMap(([name, text = '']) =>
    wrapped(text, ' '.repeat(width)).map((line, at) =>
      at === 0 ? style.dim((indent + name).padEnd(width)) + line.slice(width) : line,
    ),
  );
}

/** Marks the words that a search takes for those of the query. */
export function highlighted(text: string, query: string): string {
  const terms = new Set(tokenize(query));
  return text.replace(/[\p{L}\p{M}\p{N}]+/gu, (word) =>
    tokenize(word).some((term) => terms.has(term)) ? style.bold(style.yellow(word)) : word,
  );
}
