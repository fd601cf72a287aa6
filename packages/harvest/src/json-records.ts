import { UserError } from '@hive-mind/core';
import { isRecord, type JsonObject } from '@hive-mind/shim-core/internal';
import { Tokenizer, TokenParser, TokenType } from '@streamparser/json';
import { type Input, megabytes, textChunks } from './input.js';

/** One conversation is held in memory at a time. */
export const MAX_RECORD_CHARS = 128 * 2 ** 20;
export const MAX_JSON_DEPTH = 1000;
/** An export may open with entries that hold nothing. */
const RECORDS_SNIFFED = 200;

/** Prose may open with a bracket too: a link, a checkbox, a footnote. */
const JSON_OPENINGS = [
  /^\s*(?:\[\s*)*\{\s*["}]/,
  /^\s*(?:\[\s*)+(?:null|[\d.-]+|"[^"\n]*"|\])\s*(?:,|\]?\s*$)/,
  /^\s*(?:\[\s*){3}/,
];

export const isJson = ({ head }: Input): boolean => JSON_OPENINGS.some((opening) => opening.test(head));
/** One that has been edited by hand may no longer open as JSON does. */
export const isMeantAsJson = (input: Input): boolean =>
  isJson(input) || /\.(?:jsonl?|ndjson)$/i.test(input.name);

const isList = ({ head }: Input) => /^\s*\[/.test(head);

function pathOfRecords(input: Input): string {
  if (isList(input)) return '$.*';
  const wrapsList =
    /"conversations"\s*:\s*\[/.test(input.head) &&
    /"(?:context_uuid|mapping|chat_messages)"\s*:/.test(input.head);
  return wrapsList ? '$.conversations.*' : '$';
}

/** Streams the elements of a list, bare or under `conversations`, or else each whole value in the file. */
export async function* jsonRecords(input: Input): AsyncGenerator<unknown> {
  const tokenizer = new Tokenizer();
  const parser = new TokenParser({ paths: [pathOfRecords(input)], keepStack: false, separator: '' });
  const ready: unknown[] = [];
  let depth = 0;
  let records = 0;
  let pendingChars = 0;
  tokenizer.onToken = (parsed) => {
    const { token } = parsed;
    if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) depth--;
    else if ((token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) && ++depth > MAX_JSON_DEPTH)
      throw new UserError(`${input.name} nests deeper than the limit of ${MAX_JSON_DEPTH} levels.`);
    parser.write(parsed);
  };
  parser.onValue = ({ value }) => {
    ready.push(value);
    records++;
    pendingChars = 0;
  };
  const where = () => (records > 0 ? ` after entry ${records.toLocaleString('en')}` : '');

  for await (const text of textChunks(input)) {
    pendingChars += text.length;
    if (pendingChars > MAX_RECORD_CHARS)
      throw new UserError(
        `${input.name} has an entry past the limit of ${megabytes(MAX_RECORD_CHARS)}${where()}.`,
      );
    let failure: unknown;
    try {
      tokenizer.write(text);
    } catch (error) {
      failure = error;
    }
    yield* ready.splice(0);
    if (failure)
      throw failure instanceof UserError
        ? failure
        : new UserError(`${input.name} is not valid JSON${where()}.`);
  }
  if (depth > 0) throw new UserError(`${input.name} is cut off${where()}. Download it again.`);
}

/** Whether one of the first records passes `test`. `hint` spares other tools' JSON Lines from being parsed. */
export async function holdsRecord(
  input: Input,
  hint: RegExp,
  test: (record: JsonObject) => boolean,
): Promise<boolean> {
  if (!isJson(input) || !(isList(input) || hint.test(input.head))) return false;
  let sniffed = 0;
  try {
    for await (const record of jsonRecords(input)) {
      if (isRecord(record) && test(record)) return true;
      if (++sniffed >= RECORDS_SNIFFED) break;
    }
  } catch {
    // `explainUnknown` meets the same fault, and names it.
  }
  return false;
}
