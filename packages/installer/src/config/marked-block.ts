// Lines of ours between two comments, in a file of the user's.
import { UserError } from '@hive-mind/core';
import { appendBlock, lineEnding } from './lines.js';
import type { TextFile } from './text-file.js';

export type Range = [start: number, end: number];

/** What opens and closes a comment. */
type Comment = readonly [open: string, close: string];
const MARKDOWN: Comment = ['<!-- ', ' -->'];
export const SHELL: Comment = ['# ', ''];

/** `name` is what its markers open with. Without both of them, there is no telling our lines from the user's. */
export function findBlock({ path, text }: TextFile, name: string, [open] = MARKDOWN): Range | undefined {
  const markers = [...text.matchAll(new RegExp(String.raw`^${open}${name}:(begin|end)\b.*(?:\r?\n)?`, 'gm'))];
  const [begin, end] = markers;
  if (!begin) return undefined;
  if (end && markers.map(([, kind]) => kind).join() === 'begin,end')
    return [begin.index, end.index + end[0].length];
  throw new UserError(
    `${path} should have one "${name}:begin" line and then one "${name}:end" line, so it was left untouched.`,
  );
}

export const markedBlock = (name: string, remark: string, body: string, [open, close] = MARKDOWN): string =>
  `${open}${name}:begin (${remark})${close}\n${body.trim()}\n${open}${name}:end${close}\n`;

export function withBlock(text: string, range: Range | undefined, block: string): string {
  if (!range) return appendBlock(text, block);
  return text.slice(0, range[0]) + block.replaceAll('\n', lineEnding(text)) + text.slice(range[1]);
}
