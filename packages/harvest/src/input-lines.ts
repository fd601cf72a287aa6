// JSON Lines from any input, in any encoding that an editor saves.
import { type JsonObject, parseObject } from '@hive-mind/shim-core/internal';
import { type Input, megabytes, textChunks } from './input.js';
import { LineCutter, MAX_LINE_BYTES } from './json-lines.js';
import type { Problem } from './reader.js';

const LINES_SNIFFED = 20;

export type Line = { kind: 'record'; record: JsonObject; where: string };

/** The first records, as far as they fit in the input's head. */
export const headRecords = ({ head }: Input): JsonObject[] =>
  head.split('\n', LINES_SNIFFED).map((line) => parseObject(line) ?? {});

export async function* recordsOf(input: Input): AsyncGenerator<Line | Problem> {
  let number = 0;
  function* parsed(text: string | undefined): Generator<Line | Problem> {
    const where = `${input.name}:${++number}`;
    if (text?.trim() === '') return;
    const record = text && parseObject(text);
    const fault = text ? 'not a JSON object' : `longer than the limit of ${megabytes(MAX_LINE_BYTES)}`;
    yield record ? { kind: 'record', record, where } : { kind: 'problem', message: `${where} is ${fault}.` };
  }
  const cutter = new LineCutter();
  for await (const text of textChunks(input))
    for (const line of cutter.cut(Buffer.from(text))) yield* parsed(line);
  yield* parsed(cutter.rest());
}
