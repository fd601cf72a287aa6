import { announceWrite, catchUp, type DataFolder, type Memory, openMemory, UserError } from '@hive-mind/core';
import type { TerminalHost } from '@hive-mind/mesh';
import { MAX_CONTENT_CHARS, USER } from '@hive-mind/shim-core/internal';
import { z } from 'zod';

/** The console is one thread, so a reader does not wait long to drain the spool. */
const READER_BUSY_MS = 100;

/** What was asked for is not there, and nothing is broken. */
export class Gone extends UserError {}

/** What this console serves. */
export interface Served extends DataFolder {
  hosts: readonly TerminalHost[];
  terminals: boolean;
}

/** Checks its input, and answers with what becomes JSON. */
export function endpoint<Shape extends z.ZodRawShape, Output extends object>(
  shape: Shape,
  answer: (folder: Served, input: z.output<z.ZodObject<Shape>>) => Output,
) {
  const schema = z.strictObject(shape);
  return (folder: Served, input: z.input<z.ZodObject<Shape>>) => answer(folder, schema.parse(input));
}

/** Memory is open for one request, so between requests the console holds no lock and no snapshot. */
export function withMemory<Result>(
  folder: DataFolder,
  work: (memory: Memory) => Result,
  { writes = false } = {},
): Result {
  const memory = openMemory(folder, USER, writes ? {} : { busyMs: READER_BUSY_MS });
  try {
    catchUp(memory);
    return work(memory);
  } finally {
    memory.close();
    if (writes) announceWrite(memory);
  }
}

const onMemory =
  (writes: boolean) =>
  <Shape extends z.ZodRawShape, Output extends object>(
    shape: Shape,
    answer: (memory: Memory, input: z.output<z.ZodObject<Shape>>) => Output,
  ) =>
    endpoint(shape, (folder, input) => withMemory(folder, (memory) => answer(memory, input), { writes }));

export const reader = onMemory(false);
export const writer = onMemory(true);

export const name = z.string().min(1).max(4096);
export const prose = z
  .string()
  .max(
    MAX_CONTENT_CHARS,
    `That is over the limit of ${MAX_CONTENT_CHARS.toLocaleString('en')} characters. Shorten it, and try again.`,
  );
export const time = z.iso.datetime({ offset: true }).transform(Date.parse);
export const wholeNumber = z.coerce.number<number>().int().min(0);
export const limit = (usual: number, most: number) => wholeNumber.min(1).max(most).default(usual);
