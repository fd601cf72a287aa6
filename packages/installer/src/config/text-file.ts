import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { accessSync, constants, lstatSync, readFileSync, readlinkSync, realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { UserError } from '@hive-mind/core';
import { ifExists } from '@hive-mind/shim-core/internal';

const BOM = '\ufeff';

export const sha256 = (bytes: Buffer): string => createHash('sha256').update(bytes).digest('hex');

/** Where a write must land for a symbolic link to stay one, even if what it points at does not exist yet. */
function linkTarget(path: string): string {
  const real = ifExists(() => realpathSync(path));
  if (real || !lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return real ?? path;
  return linkTarget(resolve(realpathSync(dirname(path)), readlinkSync(path)));
}

/** A file of the user's as it is on disk now. */
export class TextFile {
  readonly target: string;
  /** Absent if there is no file. */
  readonly bytes: Buffer | undefined;
  /** Without a byte-order mark. */
  readonly text: string;
  protected readonly mark: string;

  /** A missing or blank file reads as `blank`. */
  constructor(
    readonly path: string,
    blank = '',
  ) {
    this.target = linkTarget(path);
    this.bytes = ifExists(() => readFileSync(path));
    if (this.bytes && (!isUtf8(this.bytes) || this.bytes.includes(0))) {
      throw new UserError(`${path} is not UTF-8, so it was left untouched. Save it as UTF-8 and try again.`);
    }
    const content = this.bytes?.toString() ?? '';
    this.mark = content.startsWith(BOM) ? BOM : '';
    this.text = content.trim() ? content.slice(this.mark.length) : blank;
  }

  encode(text: string): Buffer {
    return Buffer.from(this.mark + text);
  }

  /** An atomic write needs only the folder, so it would replace a file that the user has made read-only. */
  assertWritable(): void {
    try {
      if (this.bytes) accessSync(this.target, constants.W_OK);
    } catch {
      throw new UserError(`${this.target} is read-only, so it was left untouched.`);
    }
  }
}
