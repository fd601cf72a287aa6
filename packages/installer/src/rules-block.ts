// The one way in which memory is written into a file that a host reads: as a list in a marked block, after a diff and a yes.
import { UserError } from '@hive-mind/core';
import type { KeptFile } from '@hive-mind/engine';
import { confirm, printable, tell, UsageError } from '@hive-mind/kit';
import { oneLine, PRIVATE_FILE_MODE } from '@hive-mind/shim-core/internal';
import { createPatch } from 'diff';
import { Changes } from './changes.js';
import { cutBlock } from './config/lines.js';
import { findBlock, markedBlock, withBlock } from './config/marked-block.js';
import { TextFile } from './config/text-file.js';

const NAME = 'hive-mind:rules';
const HEADING = '## Standing rules';

/** A host would take `@path` for a file to include, and `<!--` for the start of what to hide. As code, they stay text. */
export const ruleLine = (text: string): string =>
  `- ${oneLine(text).replace(/`[^`]*`|((?<![\w`])@[^\s`]*[^\s`.,;:!?)]|<!--)/g, (found, risky) => (risky ? `\`${risky}\`` : found))}`;

/** Whatever stands between the markers, but for our heading. */
export function linesInBlock(path: string): string[] {
  const file = new TextFile(path);
  const [start = 0, end = 0] = findBlock(file, NAME) ?? [];
  const lines = file.text
    .slice(start, end)
    .trim()
    .split(/\r\n?|\n/)
    .slice(1, -1);
  return lines.map((line) => line.trimEnd()).filter((line) => line && line !== HEADING);
}

function textWith(file: TextFile, lines: string[], kept?: KeptFile): string {
  const { text, path } = file;
  const range = findBlock(file, NAME);
  if (lines.length === 0) {
    if (!range || !kept) return range ? cutBlock(text, ...range) : text;
    const entries = withBlock(text, range, '\n').replaceAll('\r\n', '\n').split(kept.separator);
    return entries.flatMap((entry) => entry.trim() || []).join(kept.separator);
  }
  const block = markedBlock(
    NAME,
    '`hive-mind rules export` keeps this list',
    `${HEADING}\n\n${lines.join('\n')}`,
  );
  if (!kept) return withBlock(text, range, block);

  const edited = (
    range ? withBlock(text, range, block) : [text.trim(), block].filter(Boolean).join(kept.separator)
  ).trim();
  const size = [...edited].length;
  if (size > kept.maxChars)
    throw new UserError(
      `${path} would have ${size} characters, and ${kept.host} allows ${kept.maxChars}. It was not changed.`,
    );
  return edited;
}

export interface BlockChange {
  path: string;
  /** All that the block is to hold. With none, it is taken out. */
  lines: string[];
  kept?: KeptFile;
}

export interface BlockFlags {
  yes?: boolean;
  dryRun?: boolean;
}

export async function writeRulesBlock(
  { path, lines, kept }: BlockChange,
  { yes, dryRun }: BlockFlags,
): Promise<{ changed: boolean; diff: string }> {
  const file = new TextFile(path);
  const text = textWith(file, lines, kept);
  if (text === file.text) return { changed: false, diff: '' };
  file.assertWritable();
  const diff = createPatch(path, file.text, text).replace(/^Index.*\n=+\n/, '');
  tell(printable(diff.replaceAll('\r\n', '\n')));
  if (dryRun) return { changed: false, diff };
  if (!yes && !(await confirm(`Write ${path}?`)))
    throw new UsageError('Nothing was changed. Writing needs your confirmation, or --yes.');

  const write = () => {
    // It may have been written to while the question stood, or the lock was waited for.
    const now = new TextFile(path);
    new Changes().write(
      now.target,
      now.encode(textWith(now, lines, kept)),
      kept && !now.bytes ? PRIVATE_FILE_MODE : undefined,
    );
  };
  await (kept ? kept.whileLocked(write) : write());
  return { changed: true, diff };
}
