// The files and symbols that a fact names, and which of them a checkout has.
import type { Span } from '@hive-mind/shim-core/internal';
import type { Fact } from '../facts/read.js';
import type { Git } from './git.js';

export interface Name extends Span {
  text: string;
  isFile: boolean;
}

const FILE = String.raw`(?:[\w.-]+\/)*[\w-][\w.-]*\.[a-z][a-z\d]{0,5}`;
/** A plain word could be anything, so a symbol has a hump or an underscore. */
const SYMBOL = String.raw`[A-Za-z][a-z\d]+(?:[A-Z][a-z\d]+)+|[A-Za-z][A-Za-z\d]*(?:_[A-Za-z\d]+)+`;
const NAME = new RegExp(String.raw`(?<![\w/.-])(${FILE})(?![\w/(-])|(?<![\w/-])(?:${SYMBOL})(?![\w/-])`, 'g');
/** A fact that does away with a thing is borne out by its absence. */
const DOES_AWAY =
  /\b(?:remov|delet|drop|renam|replac|deprecat|migrat|avoid|instead of|rather than|no longer|no more|never|not\b|no\b|without|stop|move[ds]?\b|split|merg|legacy|old\b)|n['’]t\b/i;

export function namesIn({ text, record, start }: Fact): Name[] {
  const names = [...text.matchAll(NAME)].flatMap(({ 0: name, 1: file, index }) => {
    const [before = '', after = ''] = [
      text.slice(0, index).split(/[.;] /).at(-1),
      text.slice(index).split(/[.;,] /)[0],
    ];
    if (
      DOES_AWAY.test(before) ||
      /\b(?:is|was|are|were|been|be) (?:removed|deleted|dropped|renamed|replaced|gone)/.test(after)
    )
      return [];
    // GitHub and TypeScript have humps too.
    if (/^[A-Z][^_.]*$/.test(name) && !file && text[index - 1] !== '`') return [];
    const at = record.content.indexOf(name, start);
    return at === -1 ? [] : { text: name, isFile: file !== undefined, start: at, end: at + name.length };
  });
  return names.filter(({ text }, at) => names.findIndex((name) => name.text === text) === at);
}

/** Those that a commit has or, with none, the working tree. A file may be named by the end of its path. */
export function namesFound(git: Git, names: Name[], commit?: string): Set<string> {
  const [files, symbols] = [true, false].map((wanted) => [
    ...new Set(names.filter(({ isFile }) => isFile === wanted).map(({ text }) => text)),
  ]) as [string[], string[]];
  const listed = () =>
    commit
      ? git('ls-tree', '-r', '--name-only', commit)
      : git('ls-files', '--cached', '--others', '--exclude-standard');
  const paths = files.length > 0 ? `\n${listed().join('\n')}\n` : '';
  const patterns = symbols.flatMap((symbol) => ['-e', symbol]);
  const search = ['grep', '-IFwoh', '--no-line-number', '--no-column', '--no-recurse-submodules'];
  return new Set([
    ...files.filter((file) => paths.includes(`/${file}\n`) || paths.includes(`\n${file}\n`)),
    ...(symbols.length > 0
      ? git(...search, ...(commit ? [...patterns, commit] : ['--untracked', ...patterns]))
      : []),
  ]);
}
