// JSON Lines from any input, in any encoding that an editor saves.
import { type JsonObject, parseObject } from '@hive-mind/shim-core/internal';
import { type Input, textChunks } from './input.js';
import { LineCutter, parseLine } from './json-lines.js';
import type { Problem } from './reader.js';

const LINES_SNIFFED = 20;

export type Line = { kind: 'record'; record: JsonObject; where: string };

/** The first records, as far as they fit in the input's head. */
export const headRecords = ({ head }: Input): JsonObject[] =>
  head.split('\n', LINES_SNIFFED).map((line) => parseObject(line) ?? {});

export async function* recordsOf(input: Pick<Input, 'name' | 'chunks'>): AsyncGenerator<Line | Problem> {
  let number = 0;
  function* parsed(line: Buffer | undefined): Generator<Line | Problem> {
    const where = `${input.name}:${++number}`;
    const record = parseLine(where, line);
    if (typeof record === 'string') yield { kind: 'problem', message: record };
    else if (record) yield { kind: 'record', record, where };
  }
  const cutter = new LineCutter();
  for await (const text of textChunks(input))
    for (const line of cutter.cut(Buffer.from(text))) yield* parsed(line);
  yield* parsed(cutter.rest());
}
