import { UserError } from '@hive-mind/core';
import { asRecord, type JsonObject } from '@hive-mind/shim-core/internal';
import { parse } from 'smol-toml';

export function parseToml(text: string, file: string): JsonObject {
  try {
    // Its tables have no prototype, which would make them unequal to any other object.
    return structuredClone(parse(text, { integersAsBigInt: 'asNeeded' }));
  } catch (error) {
    throw new UserError(
      `${file}, line ${asRecord(error).line}, is not valid TOML, so the file was left untouched.`,
    );
  }
}
