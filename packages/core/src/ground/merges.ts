import type { Git } from './git.js';

const SAMPLED_LINES = 3;
const TELLING_CHARS = 30;

/** The longest lines that a commit added, each with its file. */
function addedLines(git: Git, commit: string): { file: string; line: string }[] {
  let file = '';
  return git('show', '--format=', '--unified=0', '--no-prefix', '--no-ext-diff', '--no-textconv', commit)
    .flatMap((text) => {
      if (text.startsWith('+++ ')) file = text.slice(4).trimEnd();
      else if (text.startsWith('+')) return { file, line: text.slice(1).trim() };
      return [];
    })
    .filter(({ line }) => line.length >= TELLING_CHARS && line.length < 200)
    .sort((a, b) => b.line.length - a.line.length)
    .slice(0, SAMPLED_LINES);
}

/** A rebase or a squash gives a commit a new hash, so its subject and its lines are looked for too. */
export function neverArrived(git: Git, hash: string): boolean {
  const [commit] = git('rev-parse', '--verify', '--quiet', `${hash}^{commit}`);
  if (!commit || git('rev-list', '-1', commit, '^HEAD').length === 0) return false;
  const [subject = ''] = git('log', '-1', '--format=%s', commit);
  const isInLog = (...test: string[]) =>
    git('log', '-1', '--format=%H', '--no-textconv', 'HEAD', ...test).length > 0;
  if (isInLog('--fixed-strings', `--grep=${subject}`)) return false;
  const lines = addedLines(git, commit);
  return (
    lines.length > 0 &&
    !lines.some(
      ({ file, line }) =>
        isInLog(`-S${line}`, '--', `:(literal)${file}`) ||
        git('grep', '-IFl', '--untracked', '-e', line).length > 0,
    )
  );
}
