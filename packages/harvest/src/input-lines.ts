// JSON Lines from any input, in any encoding that an editor saves.
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { decoderFor, EncodingError } from '@hive-mind/kit';
import { type JsonObject, parseObject } from '@hive-mind/shim-core/internal';
import type { Input } from './input.js';
import { LineCutter, parseLine } from './json-lines.js';
import type { Problem } from './reader.js';

const LINES_SNIFFED = 20;

export type Line = { kind: 'record'; record: JsonObject; where: string };

/** The first records, as far as they fit in the input's head. */
export const headRecords = ({ head }: Input): JsonObject[] =>
  head.split('\n', LINES_SNIFFED).map((line) => parseObject(line) ?? {});

/** UTF-8 is left as it is, to be decoded a line at a time, so that one torn line costs no other. */
async function* utf8Chunks(input: Pick<Input, 'name' | 'chunks'>): AsyncGenerator<Buffer> {
  let recode: ReturnType<typeof decoderFor> | false | undefined;
  for await (const chunk of input.chunks()) {
    recode ??= (getBOMEncoding(chunk) ?? 'utf-8') !== 'utf-8' && decoderFor(input.name, chunk);
    yield recode ? Buffer.from(recode(chunk, { stream: true })) : chunk;
  }
}

export async function* recordsOf(input: Pick<Input, 'name' | 'chunks'>): AsyncGenerator<Line | Problem> {
  let number = 0;
  function* parsed(line: Buffer | undefined): Generator<Line | Problem> {
    const where = `${input.name}:${++number}`;
    const record = parseLine(where, line);
    if (record instanceof Error)
      yield { kind: 'problem', message: record.message, isFailure: record instanceof EncodingError };
    else if (record) yield { kind: 'record', record, where };
  }
  const cutter = new LineCutter();
  for await (const chunk of utf8Chunks(input)) for (const line of cutter.cut(chunk)) yield* parsed(line);
  yield* parsed(cutter.rest());
}
