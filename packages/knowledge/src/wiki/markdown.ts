// Stored text reaches a page only through `text` and `code`.
import { clip, localDay, type MemoryRecord, oneLine } from '@hive-mind/shim-core/internal';

/** Plain Markdown, or Obsidian's. They differ in their links. */
export type Flavour = 'markdown' | 'obsidian';

/** Terminal escapes, and the marks that reorder text. */
const visible = (stored: string) =>
  oneLine(stored.replace(/(?!\s)\p{Cc}|[\u202a-\u202e\u2066-\u2069]/gu, ''));

/** What Markdown, HTML or Obsidian would act on: `==`, `%%`, `$`, `#tag`, `^block` and `key:: value` too. */
const ACTIVE =
  /[\\`*[\]<>|~$#^]|&(?=#?\w+;)|(?<![\p{L}\d])_|_(?![\p{L}\d])|(?<==)=|=(?==)|(?<=[%<])%|%(?=%)|(?<=:):/gu;
/** What makes an address of the text around it. */
const AUTOLINK = /:(?=\/\/)|(?<=www)\.|(?<=\S)@/gi;
/** What would start a list. */
const BULLET = /^[-+]|(?<=^\d+)[.)](?= |$)/;

const backslashed = (plain: string, marks: RegExp) => plain.replace(marks, '\\$&');
const escaped = (plain: string) => backslashed(backslashed(plain, ACTIVE), AUTOLINK);

/** Common Obsidian plugins run these even as code. */
const RUNS = /^\s*\$?=|<%/;

export function code(stored: string): string {
  const shown = visible(stored);
  return !shown || shown.includes('`') || RUNS.test(shown)
    ? backslashed(escaped(shown), BULLET)
    : `\`${shown}\``;
}

/** Inline code is kept. An address becomes code too, since renderers would link it. */
const KEPT =
  /`([^`]+)`|((?<![\w.+-])(?:[a-z]{2,10}:\/\/|www\.|[\w.+-]{1,64}@(?=[\w-]+\.[a-z]))[^\s`]*[^\s`.,;:)])/i;

export function text(stored: string): string {
  const parts = visible(stored).split(KEPT);
  const joined = parts
    .map((part, index) => (part && index % 3 > 0 ? code(part) : escaped(part ?? '')))
    .filter(Boolean)
    .reduce(
      (line, part) => (line.endsWith('`') && part.startsWith('`') ? `${line} ${part}` : line + part),
      '',
    );
  return backslashed(joined, BULLET);
}

export function link(flavour: Flavour, folder: string, slug: string, label: string): string {
  // Nothing can be escaped inside a wikilink, and Obsidian follows the other kind as well.
  const fitsWikilink = flavour === 'obsidian' && /^[\p{L}\d _./@-]+$/u.test(label);
  return fitsWikilink ? `[[${folder}/${slug}|${label}]]` : `[${escaped(visible(label))}](${slug}.md)`;
}

const MAX_SLUG_CHARS = 50;

export const slugOf = (name: string): string =>
  [...name.toLowerCase()]
    .slice(-MAX_SLUG_CHARS)
    .join('')
    .replace(/[^\p{L}\d]+/gu, '-')
    .replace(/^-|-$/g, '');

export const cite = ({ created_at, host, id }: MemoryRecord): string =>
  `(${localDay(created_at)}, ${text(clip(host, 30))}, ${code(id)})`;

/** Nothing, if it has no lines. */
export const section = (heading: string, lines: string[]): string[] =>
  lines.length > 0 ? [`## ${heading}`, lines.join('\n').trimEnd()] : [];
