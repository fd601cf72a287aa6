import {
  asArray,
  asRecord,
  asString,
  type JsonObject,
  parseObject,
  shortHash,
} from '@hive-mind/shim-core/internal';
import readWorkbook from 'read-excel-file/node';
import { isOfficeFile } from '../archives.js';
import { readRecords, skip } from '../chats/read-records.js';
import { type Input, wholeBuffer } from '../input.js';
import { holdsRecord } from '../json-records.js';
import type { FormatReader, Item, Message } from '../reader.js';
import { parseTime } from '../time.js';

export const MAX_WORKBOOK_BYTES = 64 * 2 ** 20;

/** The markers point at sources that the official export lacks. Code keeps its brackets. */
const CODE_OR_CITATION = /(```[\s\S]*?```|`[^`\n]*`)| ?\[[1-9]\d{0,2}\](?:\(https?:[^)\s]*\))?/g;

const firstString = (...values: unknown[]) => values.map(asString).find(Boolean);
const timeOf = (...values: unknown[]) => values.map(parseTime).find(Boolean);

function answerOf(entry: JsonObject): string {
  const markdown = asArray(entry.blocks)
    .map((block) => asRecord(asRecord(block).markdown_block))
    .map(({ answer, chunks }) => asString(answer) ?? asArray(chunks).join(''));
  const answer = firstString(entry.answer, ...markdown) ?? '';
  return (asString(parseObject(answer)?.answer) ?? answer).replace(CODE_OR_CITATION, '$1');
}

/** The official export and the extensions agree on a thread's id but not on its turns', so those are known by text. */
function messagesOf(entry: JsonObject): Message[] {
  const time = timeOf(
    entry.created_at,
    entry.timestamp,
    entry.entry_created_datetime,
    entry.updated_datetime,
  );
  const turn: Message[] = [
    { role: 'user', text: firstString(entry.query, entry.query_str) ?? '', time },
    { role: 'assistant', text: answerOf(entry), time },
  ];
  return turn.filter(({ text }) => text.trim());
}

const entriesOf = (thread: JsonObject) => asArray(thread.entries ?? thread.conversations).map(asRecord);

function* itemsOf(thread: JsonObject): Generator<Item> {
  if (!Array.isArray(thread.entries ?? thread.conversations ?? []))
    throw new Error('its "entries" is not a list');
  const entries = entriesOf(thread);
  const messages = entries.flatMap(messagesOf);
  const [opening] = messages;
  if (!opening) return yield* skip('conversations with no messages');
  const about = asRecord(thread.metadata ?? thread.thread_metadata);
  const [first = {}] = entries;
  opening.time ??= timeOf(thread.created_at, about.thread_created_at, about.created_at);
  yield {
    kind: 'conversation',
    id:
      firstString(
        thread.context_uuid,
        first.context_uuid,
        about.thread_id,
        first.thread_url_slug,
        first.uuid,
      ) ?? shortHash(opening.text),
    title: firstString(thread.context_title, about.thread_title, about.title, first.thread_title),
    messages,
  };
}

function isThread(record: JsonObject): boolean {
  if ('context_uuid' in record && Array.isArray(record.entries)) return true;
  return entriesOf(record).some((entry) => 'query_str' in entry || ('query' in entry && 'answer' in entry));
}

const columnOf = (cell: unknown) => String(cell).trim().toUpperCase().replaceAll(' ', '_');
const isHeader = (row: unknown[]) => row.some((cell) => ['UUID', 'MEMORY_KEY'].includes(columnOf(cell)));

/** Each sheet's rows, keyed by its header. */
async function sheetsOf(input: Input): Promise<JsonObject[][]> {
  const sheets = await readWorkbook(await wholeBuffer(input, MAX_WORKBOOK_BYTES));
  return sheets.map(({ data }) => {
    const [header = [], ...rows] = data.slice(data.findIndex(isHeader));
    return rows.map((row) => Object.fromEntries(header.map((cell, index) => [columnOf(cell), row[index]])));
  });
}

const isThreadRow = (row: JsonObject) => 'UUID' in row && 'OUTPUT_STR' in row;
const isMemoryRow = (row: JsonObject) => 'MEMORY_KEY' in row && 'MEMORY_VALUE' in row;
const isSet = (cell: unknown) => /^(?:true|1)$/i.test(String(cell));

/** The older export. It keeps a thread's first question, as its title, and one answer. */
async function* readRows(input: Input): AsyncGenerator<Item> {
  const rows = (await sheetsOf(input)).flat();
  for (const { UUID, TITLE, OUTPUT_STR, CREATED } of rows.filter(isThreadRow)) {
    // A spreadsheet program may have rewritten it.
    if (CREATED && !parseTime(CREATED)) {
      yield {
        kind: 'problem',
        message: `${input.name}, thread ${UUID}: CREATED must be like 2026-03-01 09:30:00, not ${CREATED}.`,
      };
      continue;
    }
    const entries = [{ query: TITLE, answer: OUTPUT_STR, created_at: CREATED }];
    yield* itemsOf({ context_uuid: UUID, context_title: TITLE, entries });
  }
  const memories = rows.filter(isMemoryRow);
  const kept = memories.filter(({ IS_DELETED, IS_FORGOTTEN }) => !isSet(IS_DELETED) && !isSet(IS_FORGOTTEN));
  yield* skip('deleted at its source', memories.length - kept.length);
  yield {
    kind: 'notes',
    id: 'memory',
    notes: kept.map((row) => ({
      text: String(row.MEMORY_VALUE ?? ''),
      time: timeOf(row.FIRST_CREATED_AT, row.CREATED),
      labels: { key: String(row.MEMORY_KEY) },
    })),
  };
}

export const perplexityExport: FormatReader = {
  name: 'perplexity',
  isExport: true,
  async recognises(input) {
    if (!isOfficeFile(input)) return holdsRecord(input, /"(?:context_uuid|query_str|query)"\s*:/, isThread);
    const sheets = await sheetsOf(input).catch(() => []);
    return sheets.some(([row = {}]) => isThreadRow(row) || isMemoryRow(row));
  },
  read: (input) => (isOfficeFile(input) ? readRows(input) : readRecords(input, itemsOf)),
};
