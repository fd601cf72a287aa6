import { existsSync, readFileSync, statSync } from 'node:fs';
import { isAbsolute, join, resolve, sep } from 'node:path';
import { readIfExists } from './private-files.js';
import { withoutAlias } from './ssh-aliases.js';

export interface Repository {
  /** The worktree that holds the folder asked about. */
  checkout: string;
  mainWorktree: string;
  remote?: string;
  branch?: string;
  /** The checkout that a submodule has in its superproject, if this is another worktree of it. */
  firstCheckout?: string;
}

// Every prompt runs this file, so it is string methods throughout: compiling its patterns took a millisecond.

const after = (text: string, prefix: string) =>
  text.startsWith(prefix) ? text.slice(prefix.length) : undefined;
const without = (text: string, suffix: string) =>
  text.endsWith(suffix) ? text.slice(0, -suffix.length) : text;

/** Reads `.git` directly: starting git would cost more than the whole hook. */
export function readRepository(checkout: string): Repository {
  const dotGit = join(checkout, '.git');
  // In a linked worktree or a submodule, `.git` is a file that points at the real folder.
  const isPointer = !existsSync(join(dotGit, 'HEAD')) && statSync(dotGit).isFile();
  const gitDir = isPointer
    ? resolve(checkout, readFileSync(dotGit, 'utf8').replace('gitdir:', '').trim())
    : dotGit;
  const shared = isPointer && readIfExists(join(gitDir, 'commondir'))?.trim();
  const commonDir = shared ? resolve(gitDir, shared) : gitDir;
  const mainWorktree = shared ? without(commonDir, `${sep}.git`) : checkout;
  const config = readIfExists(join(commonDir, 'config')) ?? '';
  const worktree = shared && valuesOf(config, 'worktree')[0]?.value;
  const branch = after(readIfExists(join(gitDir, 'HEAD'))?.trim() ?? '', 'ref: refs/heads/');
  const firstCheckout = worktree ? resolve(commonDir, worktree) : undefined;
  return { checkout, mainWorktree, remote: remoteIn(config, mainWorktree), branch, firstCheckout };
}

/** Each value that a file in git's config format gives a name, with the line that opened its section. */
function valuesOf(config: string, name: string): { section: string; value: string }[] {
  const values = [];
  let section = '';
  for (const line of config.split('\n').map((raw) => raw.trim())) {
    if (line.startsWith('[')) section = line;
    const equals = line.indexOf('=');
    if (line.slice(0, equals).trim().toLowerCase() !== name) continue;
    const text = line.slice(equals + 1).trim();
    const value = text.startsWith('"') ? text.split('"')[1] : text.split('#')[0]?.split(';')[0]?.trim();
    if (value) values.push({ section, value: value.replaceAll('\\\\', '\\') });
  }
  return values;
}

/** `origin`, else the first. */
export function remoteIn(config: string, worktree: string): string | undefined {
  const urls = valuesOf(config, 'url').filter(({ section }) => section.toLowerCase().startsWith('[remote '));
  const url = urls.find(({ section }) => section.split('"')[1] === 'origin') ?? urls[0];
  return url && normalizeRemote(url.value, worktree);
}

/** The folders that a checkout keeps its submodules in. */
export function submodulesOf(checkout: string): string[] {
  const listed = readIfExists(join(checkout, '.gitmodules'));
  return listed ? valuesOf(listed, 'path').map(({ value }) => resolve(checkout, value)) : [];
}

/** One spelling for every way to reach a repository, with no credentials, port or alias: `github.com/acme/shop`. */
export function normalizeRemote(url: string, worktree: string): string {
  const colon = url.indexOf(':');
  const isLocal =
    url.startsWith('file://') || isAbsolute(url) || colon === -1 || url.slice(0, colon).includes('/');
  if (isLocal) return without(resolve(worktree, after(url, 'file://') ?? url), `${sep}.git`);

  const hasScheme = url.startsWith('://', colon);
  const located = hasScheme ? url.slice(colon + 3) : url;
  const [address = ''] = located.slice(located.lastIndexOf('@') + 1).split('?');
  const [authority = '', ...path] = (hasScheme ? address : address.replace(':', '/'))
    .split('/')
    .filter(Boolean);
  return withoutAlias(without([authority.split(':')[0], ...path].join('/'), '.git').toLowerCase());
}

/** How and when a checkout began, if the first entry of its reflog is still its clone or its first commit. */
export function beginningOf(worktree: string): { at: number; isClone: boolean } | undefined {
  const reflog = readIfExists(join(worktree, '.git', 'logs', 'HEAD')) ?? '';
  const [, seconds, how] = /^[^\n]*> (\d+) [+-]\d{4}\t(clone|commit \(initial\)): /.exec(reflog) ?? [];
  return seconds ? { at: 1000 * Number(seconds), isClone: how === 'clone' } : undefined;
}

/** A clone had its remote from the start, so memory filed under its path is some earlier folder's. */
export const wasCloned = (worktree: string): boolean => beginningOf(worktree)?.isClone === true;
