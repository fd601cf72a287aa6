// Lines of ours between two comments, in a Markdown file of the user's.
import { UserError } from '@hive-mind/core';
import { appendBlock, lineEnding } from './lines.js';
import type { TextFile } from './text-file.js';

export type Range = [start: number, end: number];

/** `name` is what its markers open with. Without both of them, there is no telling our lines from the user's. */
export function findBlock({ path, text }: TextFile, name: string): Range | undefined {
  const markers = [...text.matchAll(new RegExp(String.raw`^<!-- ${name}:(begin|end)\b.*(?:\r?\n)?`, 'gm'))];
  const [begin, end] = markers;
  if (!begin) return undefined;
  if (end && markers.map(([, kind]) => kind).join() === 'begin,end')
    return [begin.index, end.index + end[0].length];
  throw new UserError(
    `${path} should have one "${name}:begin" line and then one "${name}:end" line, so it was left untouched.`,
  );
}

export const markedBlock = (name: string, remark: string, body: string): string =>
  `<!-- ${name}:begin (${remark}) -->\n${body.trim()}\n<!-- ${name}:end -->\n`;

export function withBlock(text: string, range: Range | undefined, block: string): string {
  if (!range) return appendBlock(text, block);
  return text.slice(0, range[0]) + block.replaceAll('\n', lineEnding(text)) + text.slice(range[1]);
}
