import { createReadStream, statSync } from 'node:fs';
import { UserError } from '@hive-mind/core';
import { InvalidArgumentError } from 'commander';
import { decode } from './decode.js';

/** The command line is wrong. Exits 2. */
export class UsageError extends Error {
  override name = 'UsageError';
}

export function wholeNumber(max: number, min = 1): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value) && Number(value) >= min && Number(value) <= max) return Number(value);
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };
}

/** Only ISO dates: 01/02/2026 is two different days. A bare date is midnight in the user's time zone. */
export function isoDate(value: string): number {
  const [, day, time] = /^(\d{4}-\d\d-\d\d)([T ].+)?$/.exec(value) ?? [];
  const parsed = Date.parse(`${day}${time ?? 'T00:00'}`);
  // `Date.parse` takes 30 February for a day in March.
  if (day && !Number.isNaN(parsed) && new Date(day).toISOString().startsWith(day)) return parsed;
  throw new InvalidArgumentError('Write it as 2026-01-31 or 2026-01-31T09:30:00Z.');
}

const UNIT_HOURS: Record<string, number> = { h: 1, d: 24, w: 168 };

/** A date, or a time so long ago, such as `7d`. */
export function dateOrAge(value: string): number {
  const [, amount, unit = ''] = /^(\d+)([hdw])$/.exec(value) ?? [];
  return amount ? Date.now() - Number(amount) * (UNIT_HOURS[unit] ?? 0) * 3_600_000 : isoDate(value);
}

export function notAFolder(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory())
    throw new InvalidArgumentError('It is a folder, not a file.');
  return path;
}

export function nonEmpty(value: string): string {
  if (value.trim()) return value;
  throw new InvalidArgumentError('It must not be empty.');
}

/** The text of a file or, without one, of stdin. */
export async function readText(file: string | undefined, maxBytes: number): Promise<string> {
  const name = file ?? 'The input';
  if (!file && process.stdin.isTTY) throw new UsageError('Give the text on stdin.');
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of file ? createReadStream(file) : process.stdin) {
    bytes += chunk.length;
    if (bytes > maxBytes) throw new UserError(`${name} is over the limit of ${maxBytes / 2 ** 20} MB.`);
    chunks.push(chunk);
  }
  const text = decode(name, Buffer.concat(chunks));
  if (text.includes('\0')) throw new UserError(`${name} is not text. Save it as UTF-8.`);
  return text;
}
