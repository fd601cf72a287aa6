import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { UserError } from '@hive-mind/core';
import { expandHome, shortHash } from '@hive-mind/shim-core/internal';
import { isUrl } from '../request.js';

export const TYPE_HINTS = ['markdown', 'plaintext', 'pdf', 'url', 'auto'] as const;
export type TypeHint = (typeof TYPE_HINTS)[number];

export type DocumentSource = { url: string } | { path: string } | { name: string; text: string };

const PATH = /^(?:~|\.{0,2}|[a-z]:)[\\/](?![/*]).*$|^\S+\.(?:md|markdown|txt|pdf|html?)$/i;

/** What `ingest_source` was given. It reads nothing, so that the caller can first refuse a path or an address. */
export function documentSourceOf(content: string, cwd: string, hint: TypeHint = 'auto'): DocumentSource {
  const given = content.trim();
  if (isUrl(given) && !/\s/.test(given)) return { url: given };
  if (hint === 'url') throw new UserError('The address must start with http:// or https://.');
  const path = resolve(cwd, expandHome(given));
  // A mistyped path should be an error, and not a memory.
  const isPath = PATH.test(given) || hint === 'pdf' || (/[./\\]/.test(given) && existsSync(path));
  return isPath ? { path } : textSource(content);
}

/** A document replaces the last one of its name, so each text needs its own. */
export const textSource = (text: string) => ({ name: `text:${shortHash('text', text.trim())}`, text });
