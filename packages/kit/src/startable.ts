/// <reference path="./read-cmd-shim.d.ts" />
import { existsSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { UserError } from '@hive-mind/core';
import { errorCode } from '@hive-mind/shim-core/internal';
import readCmdShim from 'read-cmd-shim';

function targetOf(shim: string): string {
  try {
    return resolve(dirname(shim), readCmdShim.sync(shim));
  } catch (error) {
    if (errorCode(error) !== 'ENOTASHIM') throw error;
    throw new UserError(
      `${shim} is a batch file, which cannot be given text safely. Install that program with npm, or as an .exe.`,
    );
  }
}

/**
 * The program and arguments that start a command with no shell. On Windows npm installs a command as a .cmd file, and
 * cmd.exe would cut an argument at its first line break, however it is quoted. So we start what that file would.
 */
export function startable(program: string, args: string[]): [program: string, args: string[]] {
  if (process.platform !== 'win32') return [program, args];
  const found = (process.env.PATH ?? '')
    .split(delimiter)
    .filter(isAbsolute)
    .flatMap((folder) => ['exe', 'bat', 'cmd'].map((extension) => join(folder, `${program}.${extension}`)))
    .find(existsSync);
  if (!found) return [program, args];
  const target = found.endsWith('.exe') ? found : targetOf(found);
  return target.endsWith('.exe') ? [target, args] : [process.execPath, [target, ...args]];
}
