import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { sleepSync } from './sleep.js';

export const PRIVATE_FILE_MODE = 0o600;
export const PRIVATE_DIR_MODE = 0o700;
export const UNFINISHED_SUFFIX = '.tmp';
const RELEASE_WAIT_MS = 400;

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** The result of `read`, or nothing if what it reads is not there. Every other failure is thrown. */
export function ifExists<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** It looks first because the files that a hook asks for are mostly absent, and an exception is slow. */
export function readIfExists(path: string): string | undefined {
  return existsSync(path) ? ifExists(() => readFileSync(path, 'utf8')) : undefined;
}

export const listDir = (dir: string): string[] => ifExists(() => readdirSync(dir).sort()) ?? [];

export function makePrivateDir(dir: string): void {
  mkdirSync(dir, { recursive: true, mode: PRIVATE_DIR_MODE });
}

/** Windows refuses to rename, replace or delete a file that some program has open. */
export const isHeldOpen = (error: unknown): boolean =>
  process.platform === 'win32' && ['EBUSY', 'EPERM', 'EACCES'].includes(errorCode(error) ?? '');

/** Repeats a rename or a removal for a moment, since a virus scanner opens every new file. */
export function onceReleased<Result>(change: () => Result): Result {
  const deadline = Date.now() + RELEASE_WAIT_MS;
  for (;;) {
    try {
      return change();
    } catch (error) {
      if (!isHeldOpen(error) || Date.now() > deadline) throw error;
      sleepSync(10);
    }
  }
}

/** One that is gone already is no fault. `rmSync` would take a hook a millisecond to load. */
export function deleteFile(path: string): void {
  ifExists(() => onceReleased(() => unlinkSync(path)));
}

/** A reader sees the whole of `text` or none of it. */
export function writePrivateFile(path: string, text: string): void {
  const unfinished = `${path}.${process.pid}${UNFINISHED_SUFFIX}`;
  write(unfinished, text, 'w');
  onceReleased(() => renameSync(unfinished, path));
}

export function appendPrivateLine(path: string, record: object): void {
  write(path, `${JSON.stringify(record)}\n`, 'a');
}

function write(path: string, text: string, flag: 'w' | 'a'): void {
  if (!existsSync(dirname(path))) makePrivateDir(dirname(path));
  writeFileSync(path, text, { flag, mode: PRIVATE_FILE_MODE });
}
