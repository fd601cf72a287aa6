// What the project's CLAUDE.md or AGENTS.md already tells a host is not worth telling it again.

import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Audience } from '@hive-mind/shim-core/internal';
import { tokenize } from '../search/tokenizer.js';

const MAX_BYTES = 200_000;
const NEGATION = /\b(?:never|not|no|avoid|stop)\b|n['’]t\b/i;
/** These stems make a sentence a rule, and say nothing of what it is. */
const FRAMING = new Set('alway never go forward rememb pleas must make sure rule ever'.split(' '));

function read(path: string): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= MAX_BYTES ? readFileSync(path, 'utf8') : undefined;
  } catch {
    // The host cannot read it either.
    return undefined;
  }
}

function instructionsFor({ project, folder, instructionFiles = [] }: Audience): string {
  const folders = new Set([project.checkout ?? project.root, folder].flatMap((each) => each || []));
  return [...folders]
    .flatMap((dir) =>
      instructionFiles.flatMap((names) => {
        const text = names.map((name) => read(join(dir, name))).find((each) => each !== undefined) ?? '';
        const isImported =
          /^@(?:\.\/)?AGENTS\.md\s*$/m.test(text) && names.includes('CLAUDE.md') && names[0] !== 'AGENTS.md';
        return [text, (isImported && read(join(dir, 'AGENTS.md'))) || ''];
      }),
    )
    .join('\n');
}

/** The terms must come in the same order, or "npm, not pnpm" would pass for "pnpm, not npm". */
function says(line: string, sentence: string, wanted: string[]): boolean {
  let next = 0;
  for (const term of tokenize(line)) if (term === wanted[next]) next++;
  return next === wanted.length && NEGATION.test(line) === NEGATION.test(sentence);
}

/** Gives a test of whether the audience's host is told this by the project. */
export function toldByProject(audience: Audience): (sentence: string) => boolean {
  let lines: string[] | undefined;
  return (sentence) => {
    lines ??= instructionsFor(audience)
      .toLowerCase()
      .split(/\n|(?<=[.!]) /)
      .filter(Boolean);
    if (lines.length === 0) return false;
    const wanted = tokenize(sentence).filter((term) => !FRAMING.has(term));
    const [hint = ''] = wanted;
    return (
      wanted.length > 0 &&
      lines.some((line) => (hint > '~' || line.includes(hint.slice(0, -1))) && says(line, sentence, wanted))
    );
  };
}
