import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve, sep } from 'node:path';
import { readIfExists } from './private-files.js';

export interface Repository {
  /** The worktree that holds the folder asked about. */
  checkout: string;
  mainWorktree: string;
  remote?: string;
  branch?: string;
}

/** Reads `.git` directly: starting git would cost more than the whole hook. */
export function findRepository(folder: string, home: string): Repository | undefined {
  for (let dir = folder; ; dir = dirname(dir)) {
    // A dotfiles repository at the home folder does not claim what lies below it.
    if (dir === home && folder !== home) return undefined;
    if (existsSync(join(dir, '.git'))) return readRepository(dir);
    if (dir === dirname(dir)) return undefined;
  }
}

// Every prompt runs this file, so it is string methods throughout: compiling its patterns took a millisecond.

const after = (text: string, prefix: string) =>
  text.startsWith(prefix) ? text.slice(prefix.length) : undefined;
const without = (text: string, suffix: string) =>
  text.endsWith(suffix) ? text.slice(0, -suffix.length) : text;

function readRepository(checkout: string): Repository {
  const dotGit = join(checkout, '.git');
  // In a linked worktree or a submodule, `.git` is a file that points at the real folder.
  const isPointer = !existsSync(join(dotGit, 'HEAD')) && statSync(dotGit).isFile();
  const gitDir = isPointer
    ? resolve(checkout, readFileSync(dotGit, 'utf8').replace('gitdir:', '').trim())
    : dotGit;
  const shared = isPointer && readIfExists(join(gitDir, 'commondir'))?.trim();
  const commonDir = shared ? resolve(gitDir, shared) : gitDir;
  const mainWorktree = shared ? without(commonDir, `${sep}.git`) : checkout;
  const url = remoteUrl(readIfExists(join(commonDir, 'config')) ?? '');
  const branch = after(readIfExists(join(gitDir, 'HEAD'))?.trim() ?? '', 'ref: refs/heads/');
  return { checkout, mainWorktree, remote: url && normalizeRemote(url, mainWorktree), branch };
}

function remoteUrl(config: string): string | undefined {
  const urls = new Map<string, string>();
  let remote: string | undefined;
  for (const line of config.split('\n').map((raw) => raw.trim())) {
    if (line.startsWith('['))
      remote = line.toLowerCase().startsWith('[remote ') ? line.split('"')[1] : undefined;
    const equals = line.indexOf('=');
    if (!remote || urls.has(remote) || line.slice(0, equals).trim().toLowerCase() !== 'url') continue;
    const value = line.slice(equals + 1).trim();
    const url = value.startsWith('"') ? value.split('"')[1] : value.split('#')[0]?.split(';')[0]?.trim();
    if (url) urls.set(remote, url.replaceAll('\\\\', '\\'));
  }
  return urls.get('origin') ?? urls.values().next().value;
}

/** One spelling for every way to reach a repository, with no credentials or port: `github.com/acme/shop`. */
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
  return without([authority.split(':')[0], ...path].join('/'), '.git').toLowerCase();
}

/** How and when a checkout began, if the first entry of its reflog is still its clone or its first commit. */
export function beginningOf(worktree: string): { at: number; isClone: boolean } | undefined {
  const reflog = readIfExists(join(worktree, '.git', 'logs', 'HEAD')) ?? '';
  const [, seconds, how] = /^[^\n]*> (\d+) [+-]\d{4}\t(clone|commit \(initial\)): /.exec(reflog) ?? [];
  return seconds ? { at: 1000 * Number(seconds), isClone: how === 'clone' } : undefined;
}

/** A clone had its remote from the start, so memory filed under its path is some earlier folder's. */
export const wasCloned = (worktree: string): boolean => beginningOf(worktree)?.isClone === true;
