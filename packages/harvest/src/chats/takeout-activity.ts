// Takeout's "My Activity", which is the same list of records as JSON or as HTML.
import { UserError } from '@hive-mind/core';
import { asArray, asRecord, asString, type JsonObject } from '@hive-mind/shim-core/internal';
import { DomUtils, parseDocument } from 'htmlparser2';
import { type Input, megabytes, textChunks } from '../input.js';
import { isJson, jsonRecords, MAX_RECORD_CHARS } from '../json-records.js';
import { parseTime } from '../time.js';
import { parseLocalDate } from './local-date.js';

export interface Activity {
  product: string;
  /** What was done, in the account's language: "Prompted …". */
  title: string;
  time?: number;
  answerHtml: string;
  thread?: string;
}

type Node = ReturnType<typeof parseDocument>['children'][number];

const CELL_START = /(?=<div\s+class\s*=\s*["']?outer-cell)/i;
/** The page opens with its style sheet, which is longer than a head. */
const MAX_PREAMBLE_CHARS = 2 ** 20;
const MAX_DATE_CHARS = 80;
const BLOCK = /^(?:p|div|h\d|[ou]l|pre|table|blockquote|hr)$/;

const threadIn = (text: string) => /gemini\.google\.com\/(?:u\/\d+\/)?app\/(?:c_)?(\w+)/.exec(text)?.[1];

function fromJson(record: JsonObject): Activity {
  return {
    product: [record.header, ...asArray(record.products)].join(' '),
    title: asString(record.title)?.trimStart() ?? '',
    time: parseTime(record.time),
    answerHtml: asArray(record.safeHtmlItem)
      .map((item) => asString(asRecord(item).html) ?? '')
      .join('\n'),
    thread: threadIn(JSON.stringify([record.titleUrl, record.details])),
  };
}

const nameOf = (node: Node) => (DomUtils.isTag(node) ? node.name : '');

/** The lines before the answer's first block, each with where the next begins. */
function linesOf(nodes: Node[]): { nodes: Node[]; text: string; end: number }[] {
  const lines: Node[][] = [[]];
  for (const node of nodes) {
    if (BLOCK.test(nameOf(node))) break;
    lines.at(-1)?.push(node);
    if (nameOf(node) === 'br') lines.push([]);
  }
  let end = 0;
  return lines.map((line) => {
    end += line.length;
    return { nodes: line, text: DomUtils.textContent(line).replace(/^\s*\n\s*|\r?\n\s*$/g, ''), end };
  });
}

function fromHtml(html: string): Activity {
  const { children } = parseDocument(html);
  const cells = (name: string) =>
    DomUtils.findAll(({ attribs }) => attribs.class?.includes(name) ?? false, children);
  const [content, ...captions] = cells('content-cell');
  const nodes = content?.children ?? [];
  const lines = linesOf(nodes);
  // The prompt may hold a date too, so it is the last.
  const times = lines.map(({ text }, index) =>
    index > 0 && text.length <= MAX_DATE_CHARS ? parseLocalDate(text) : undefined,
  );
  const dateAt = times.findLastIndex(Boolean);
  const said = lines.slice(0, dateAt);
  // Attachments are a count, then a link to each file.
  const filesAt = said.findIndex(
    ({ nodes, text }) => text.startsWith('-') && nodes.some((node) => nameOf(node) === 'a'),
  );
  return {
    product: DomUtils.textContent(cells('header-cell')),
    title: said
      .slice(0, filesAt === -1 ? undefined : Math.max(1, filesAt - 1))
      .map(({ text }) => text)
      .join('\n')
      .replace(/\n\d+ generated images?\.$/, ''),
    time: times[dateAt],
    answerHtml: DomUtils.getOuterHTML(nodes.slice(lines[dateAt]?.end), { encodeEntities: 'utf8' }),
    thread: threadIn(
      DomUtils.getOuterHTML([
        ...captions,
        ...nodes.slice(0, lines[dateAt]?.end).filter((node) => nameOf(node) === 'a'),
      ]),
    ),
  };
}

/** Each record's HTML. The page can be hundreds of megabytes on one line. */
async function* htmlCells(input: Input): AsyncGenerator<string> {
  let pending = '';
  let hasBegun = false;
  for await (const text of textChunks(input)) {
    // Only the new text is searched, and enough of the old for a tag that straddles the two.
    const [tail = '', ...cells] = ` ${pending.slice(-40)}${text}`.split(CELL_START);
    pending = pending.slice(0, -40) + tail.slice(1);
    for (const cell of cells) {
      if (hasBegun && pending) yield pending;
      [pending, hasBegun] = [cell, true];
    }
    if (!hasBegun && pending.length > MAX_PREAMBLE_CHARS) return;
    if (pending.length > MAX_RECORD_CHARS)
      throw new UserError(`${input.name} has a record past the limit of ${megabytes(MAX_RECORD_CHARS)}.`);
  }
  if (!hasBegun) return;
  if (!/<\/(?:div|body|html)>\s*$/i.test(pending.slice(-200)))
    throw new UserError(`${input.name} is cut off. Download it again.`);
  yield pending;
}

export async function* activities(input: Input): AsyncGenerator<Activity> {
  if (isJson(input)) for await (const record of jsonRecords(input)) yield fromJson(asRecord(record));
  else for await (const cell of htmlCells(input)) yield fromHtml(cell);
}
