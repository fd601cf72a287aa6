// What makes two errors the same one. Paths, line numbers, hashes and times do not count.
import { tokenize } from '@hive-mind/core';

const VARYING: [RegExp, string][] = [
  [/\bhttps?:\/\/([^\s/]+)\S*/g, ' $1 '],
  [/\b(?:localhost|\d+(?:\.\d+){3}|::1\]?):(\d{2,4})\b/g, ' port$1 '],
  // A package's name is no path, though it may have a slash.
  [/\b(?:module|package|resolve) ['"`]([@\w][\w.@-]*)(?:\/([\w.-]+))?/gi, ' module $1 $2 '],
  [/(?<![\w@/.-])(?:[A-Za-z]:)?[\w.~[\]-]*(?:[\\/][\w.@~[\]-]+)+[\\/]?/g, ' '],
  [
    /[\w.-]+\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|cs|c|h|cpp|php|swift|json|md|ya?ml|toml|css|html|sql|sh|lock|log|txt)\b/g,
    ' ',
  ],
  [/\b\d{4}-\d\d-\d\d[T ]?[\d:._]*Z?|\b0x[\da-f]+\b|\b(?=[a-f-]*\d)[\da-f][\da-f-]{6,}\b/gi, ' '],
  // An HTTP status says which error it is, and so do the digits of a code such as TS2345.
  [
    /(?<![\w.:(,]|(?:line|col|column) )([45]\d\d)(?![\w.:,])|(?<![A-Za-z\d])\d+(?:ms|s|m|h)?(?![A-Za-z])/gi,
    ' $1 ',
  ],
];

/** What any failure may say. These are stems. */
const GENERIC = new Set(
  tokenize(`error errors err fail failed failure failing fatal exit exited code status command test tests suite suites file files
  passed pass skipped total todo ran run running script lifecycle elifecycle npm pnpm yarn bun make process build found warning warnings
  problem problems traceback recent call last line lines across see above details log complete output stderr stdout duration time start
  check checks checked some were emitted while unknown expect expected received assertion assertionerror exception throw new node non zero returned recursive first
  such directory permission denied enoent eacces open access cat ls cd bash sh zsh eval module`),
);
/** A runner's echo of its command, and a warning, which a run that passes prints too. */
const BESIDE_THE_POINT = /^[$>] |^(?:\[[^\]]*\] |npm )?warn(?:ing)?\b/i;
/** With fewer words of its own, a line could be any error's. */
const MIN_TELLING_WORDS = 2;

/** The lines that tell which error it is, each as its words. */
export function signatureOf(error: string): string[] {
  const lines = error
    .split('\n')
    .filter((line) => !BESIDE_THE_POINT.test(line))
    .flatMap((line) => {
      const steady = VARYING.reduce(
        (text, [pattern, kept]) => text.replace(pattern, kept),
        line,
      ).toLowerCase();
      const telling = new Set(tokenize(steady).filter((term) => !GENERIC.has(term)));
      return telling.size >= MIN_TELLING_WORDS ? (steady.match(/[\p{L}\p{N}]+/gu) ?? []).join(' ') : [];
    });
  return [...new Set(lines)];
}

/** The first line says most. So one's first must be in the other, and most of the shorter too. */
export function isSameError(one: string[], other: string[]): boolean {
  const shared = one.filter((line) => other.includes(line));
  const leads = shared.includes(one[0] ?? '') || shared.includes(other[0] ?? '');
  return leads && 2 * shared.length > Math.min(one.length, other.length);
}
