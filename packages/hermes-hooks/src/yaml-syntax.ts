import { UserError } from '@hive-mind/core';
import type { ConfigSyntax } from '@hive-mind/installer';
import { asRecord, type JsonObject } from '@hive-mind/shim-core/internal';
import { isMap, type Pair, stringify } from 'yaml';
import {
  endOf,
  fillEmpty,
  insertLines,
  lineStart,
  nextLine,
  pairOf,
  parse,
  prependTo,
  splice,
  startOf,
} from './yaml-text.js';

const pairAt = (text: string, path: string[]) =>
  path.reduce<Pair | undefined>((pair, key) => pairOf(pair?.value, key), {
    value: parse(text).contents,
  } as Pair);

function insert(text: string, path: string[], value: JsonObject): string {
  const [parentPath, key = ''] = [path.slice(0, -1), path.at(-1)];
  const parent = pairAt(text, parentPath);
  if (!parent) return insert(text, parentPath, { [key]: value });
  const lines = stringify({ [key]: value }, { version: '1.1', lineWidth: 0 })
    .trimEnd()
    .split('\n');
  const isTop = parentPath.length === 0;
  if (isMap(parent.value) && (parent.value.flow || !isTop))
    return prependTo(text, parent.value, `"${key}": ${JSON.stringify(value)}`, lines);
  return isTop ? insertLines(text, text.length, lines) : fillEmpty(text, parent, lines);
}

function remove(text: string, path: string[]): string {
  const pair = pairAt(text, path);
  const parent = pairAt(text, path.slice(0, -1))?.value;
  if (!pair || !isMap(parent)) return text;
  const [from, to] = [startOf(pair.key), Math.max(endOf(pair.key), endOf(pair.value))];
  return parent.flow
    ? text.slice(0, from) + text.slice(to).replace(/^\s*, ?/, '')
    : splice(text, lineStart(text, from), nextLine(text, to - 1));
}

export const YAML_SYNTAX: ConfigSyntax = {
  parse(text, file) {
    const document = parse(text);
    const line = document.errors[0]?.linePos?.[0].line;
    if (line) throw new UserError(`${file}, line ${line}, is not valid YAML, so it was left untouched.`);
    return asRecord(document.toJS());
  },
  insert,
  remove,
};
