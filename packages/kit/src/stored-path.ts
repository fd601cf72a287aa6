import { existsSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { type Project, realPath } from '@hive-mind/shim-core/internal';

/** Edited files are stored relative to their checkout. A name that is not a path from here is taken as it is. */
export function asStored(file: string, { checkout }: Project, cwd = process.cwd()): string {
  const whole = resolve(cwd, file);
  const isPath = isAbsolute(file) || file.startsWith('.') || existsSync(whole);
  const inCheckout = checkout && isPath ? relative(checkout, realPath(whole)) : '..';
  return (inCheckout.startsWith('..') ? file : inCheckout).replaceAll(sep, '/');
}
