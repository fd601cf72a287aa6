import { appendBlock, type ConfigSyntax, cutBlock } from '@hive-mind/installer';
import type { JsonObject } from '@hive-mind/shim-core/internal';
import { stringify } from 'smol-toml';
import { parseToml } from './toml.js';

/** A header, and its lines up to the last that is not blank or a comment: those belong to the next table. */
const TABLE = /^[ \t]*\[(.+?)\].*(?:(?:\r?\n[ \t]*(?:#.*)?)*\r?\n[ \t]*[^\s#[].*)*(?:\r?\n)?/gm;

export const TOML_SYNTAX: ConfigSyntax = {
  parse: parseToml,
  insert: (text, path, value) =>
    appendBlock(text, stringify(path.reduceRight<JsonObject>((inner, key) => ({ [key]: inner }), value))),
  // Codex adds tables below ours, for a tool that the user has approved, say.
  remove: (text, path) =>
    [...text.matchAll(TABLE)]
      .filter(([, header = '']) => `${header.replace(/["'\s]/g, '')}.`.startsWith(`${path.join('.')}.`))
      .reduceRight((edited, { 0: table, index }) => cutBlock(edited, index, index + table.length), text),
};
