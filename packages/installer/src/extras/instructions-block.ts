import { cutBlock } from '../config/lines.js';
import { findBlock, markedBlock, withBlock } from '../config/marked-block.js';
import { TextFile } from '../config/text-file.js';
import type { Extra } from './extra.js';

const NAME = 'hive-mind';

/** Our instructions, between markers, in a Markdown file of the user's. */
export function instructionsBlock(path: string, instructions: string): Extra {
  const file = new TextFile(path);
  const range = findBlock(file, NAME);
  const block = markedBlock(NAME, 'install rewrites this block, and uninstall removes it', instructions);
  return {
    file,
    part: 'our instructions',
    hasOurs: range !== undefined,
    keys: [],
    add: (text) => ({
      text: withBlock(text, range, block),
      created: [],
    }),
    remove: (text) => (range ? cutBlock(text, ...range) : text),
  };
}
