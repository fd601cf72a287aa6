import { UserError } from '@hive-mind/core';
import { isRecord, type JsonObject } from '@hive-mind/shim-core/internal';
import { type ParseError, type ParseOptions, parse, parseTree, printParseErrorCode } from 'jsonc-parser';
import type { HostDescription } from '../host-description.js';
import { TextFile } from './text-file.js';

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

function firstError(text: string, options: ParseOptions): ParseError | undefined {
  const errors: ParseError[] = [];
  parseTree(text, errors, options);
  return errors[0];
}

export function parseJsonConfig(text: string, path: string): JsonObject {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error) {
    const reason = printParseErrorCode(error.error)
      .replace(/(?<=.)[A-Z]/g, ' $&')
      .toLowerCase();
    throw new UserError(
      `${path}, line ${lineAt(text, error.offset)}, is not valid JSON (${reason}), so the file was left untouched.`,
    );
  }
  if (isRecord(value)) return value;
  throw new UserError(`${path}, line 1, does not hold a JSON object, so the file was left untouched.`);
}

/** A host's JSON config. Reading one that does not parse throws, so it is never written. */
export class ConfigFile extends TextFile {
  readonly value: JsonObject;

  constructor(path: string) {
    super(path, '{}\n');
    this.value = parseJsonConfig(this.text, path);
  }

  /** Why the host will not read this file, although we can. */
  objection({ name, format }: HostDescription): string | undefined {
    const consequence = `and ${name} ignores or refuses the whole file for that. Remove it`;
    if (this.mark && !format.byteOrderMark)
      return `${this.path}, line 1, starts with a byte-order mark, ${consequence}.`;
    const comment = format.comments
      ? undefined
      : firstError(this.text, { disallowComments: true, allowTrailingComma: true });
    const error = comment ?? firstError(this.text, {});
    return (
      error &&
      `${this.placeOf(error)} has ${comment ? 'a comment' : 'a trailing comma just before it'}, ${consequence}.`
    );
  }

  private placeOf({ offset }: ParseError): string {
    return `${this.path}, line ${lineAt(this.text, offset)},`;
  }
}
