import { dirname, isAbsolute } from 'node:path';
import { normalizeEncoding } from '@exodus/bytes/encoding.js';
import { documentId } from '@hive-mind/core';
import { clip, oneLine, realPath, scrub } from '@hive-mind/shim-core/internal';
import { type Input, wholeText } from '../input.js';
import { isMeantAsJson } from '../json-records.js';
import type { Notes, Problem } from '../reader.js';
import { passagesOf, type Section } from './passages.js';
import { committedAt } from './written-at.js';

export const MAX_TEXT_BYTES = 32 * 2 ** 20;
const MAX_PLACE_CHARS = 200;

/** Each opens with its place. */
export function placedPassages(sections: Section[]): Notes['notes'] {
  return sections.flatMap(({ place, blocks }) => {
    const section = place && clip(oneLine(place), MAX_PLACE_CHARS);
    return passagesOf(blocks).map((passage) => ({
      text: section ? `${section}\n\n${passage}` : passage,
      labels: section ? { section } : undefined,
    }));
  });
}

export function documentOf(input: Input, sections: Section[], title?: string, dated?: number): Notes {
  const time = dated ?? (input.path ? committedAt(input.path) : undefined);
  const notes = placedPassages(sections).map((passage) => ({ ...passage, time }));
  return { kind: 'notes', ...whereIs(input), title, isDocument: true, notes };
}

function whereIs({ path, url, name }: Input): Pick<Notes, 'id' | 'folder'> {
  if (path) return { id: documentId(path), folder: dirname(realPath(path)) };
  // An address can carry a token, and nothing else redacts a session's id.
  if (url || !isAbsolute(name)) return { id: scrub(url ?? name) };
  // An entry of a zip.
  return { id: scrub(documentId(name)), folder: scrub(dirname(name)) };
}

/** A document that only mentions the tag would otherwise lose its end without a word. */
export function* unclosedPrivateTag({ name }: Input, text: string): Generator<Problem> {
  if (/<private/i.test(text) && !scrub(`${text}\n\n¶`).endsWith('¶'))
    yield {
      kind: 'problem',
      message: `${name} has a <private> tag that is never closed, so all after it is left out.`,
    };
}

/** The encoding that the server gave a download, if it is one that exists. */
export const servedCharset = ({ mediaType = '' }: Input): string | undefined =>
  normalizeEncoding(/charset\s*=\s*"?([\w-]+)/i.exec(mediaType)?.[1] ?? '') ?? undefined;

export const documentText = (input: Input): Promise<string> =>
  wholeText(input, MAX_TEXT_BYTES, servedCharset(input));

export const isHtml = ({ head, mediaType }: Input): boolean =>
  /html/i.test(mediaType ?? '') ||
  /^\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*)*<(?:!doctype html|html|head|body)[\s>]/i.test(head);

/** Neither binary nor data. JSON that no reader knows is a broken export, and must not be stored as prose. */
export const isProse = (input: Input): boolean =>
  input.head.trim() !== '' &&
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what gives a binary file away
  !/[\x00-\x06]|^\s*<\?xml/.test(input.head) &&
  !isMeantAsJson(input) &&
  !isHtml(input);
