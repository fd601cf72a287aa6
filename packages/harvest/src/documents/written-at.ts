import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { resolveProject } from '@hive-mind/shim-core/internal';

const GIT_TIMEOUT_MS = 5000;

/**
 * When a file's text was committed, if it is as it was then. A checkout dates every file anew, so that is the only time
 * on which machines agree. Neither command runs a program that the repository's config names.
 */
export function committedAt(path: string): number | undefined {
  const { key, root } = resolveProject(dirname(path));
  if (key === root) return undefined;
  const git = (...args: string[]) =>
    spawnSync('git', ['--literal-pathspecs', ...args], {
      cwd: dirname(path),
      env: { ...process.env, GIT_NO_LAZY_FETCH: '1' },
      timeout: GIT_TIMEOUT_MS,
      maxBuffer: Number.POSITIVE_INFINITY,
    }).stdout ?? Buffer.alloc(0);
  const bytesOf = (content: Buffer) => content.toString('latin1').replaceAll('\r\n', '\n');
  if (bytesOf(git('cat-file', 'blob', `HEAD:./${basename(path)}`)) !== bytesOf(readFileSync(path)))
    return undefined;
  return (
    1000 *
      Number.parseInt(git('rev-list', '-1', '--timestamp', 'HEAD', '--', basename(path)).toString(), 10) ||
    undefined
  );
}
