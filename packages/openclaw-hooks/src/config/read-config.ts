import { dirname, resolve } from 'node:path';
import { UserError } from '@hive-mind/core';
import { isRecord, type JsonObject, readIfExists } from '@hive-mind/shim-core/internal';
import JSON5 from 'json5';

/** OpenClaw's own limit, which also ends a circle. */
const MAX_INCLUDE_DEPTH = 10;

export function parseConfig(path: string, text: string): unknown {
  try {
    return JSON5.parse(text.trim() ? text : '{}');
  } catch (error) {
    const { lineNumber } = error as { lineNumber?: number };
    throw new UserError(`${path}, line ${lineNumber}, is not valid JSON5, so it was left untouched.`);
  }
}

function merge(base: unknown, over: unknown): unknown {
  if (Array.isArray(base) && Array.isArray(over)) return [...base, ...over];
  if (!isRecord(base) || !isRecord(over)) return over;
  const merged = Object.entries(over).map(([key, value]) => [key, merge(base[key], value)]);
  return { ...base, ...Object.fromEntries(merged) };
}

function withIncludes(value: unknown, path: string, depth: number): unknown {
  if (!isRecord(value)) return value;
  const { $include = [], ...own } = value;
  const included = [$include].flat().map((name) => {
    const file = resolve(dirname(path), String(name));
    const text = readIfExists(file);
    if (text === undefined) throw new UserError(`${path} includes ${file}, which does not exist.`);
    if (depth >= MAX_INCLUDE_DEPTH) throw new UserError(`${path} has includes that nest too deeply.`);
    return withIncludes(parseConfig(file, text), file, depth + 1);
  });
  const siblings = Object.entries(own).map(([key, child]) => [key, withIncludes(child, path, depth)]);
  const parts =
    included.length > 0 && siblings.length === 0 ? included : [...included, Object.fromEntries(siblings)];
  return parts.reduce(merge);
}

/** The config as OpenClaw sees it, with every `$include` filled in. */
export function readConfig(path: string, text: string): JsonObject {
  const config = withIncludes(parseConfig(path, text), path, 0);
  if (isRecord(config)) return config;
  throw new UserError(`${path}, line 1, does not hold an object, so it was left untouched.`);
}
