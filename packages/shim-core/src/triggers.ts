// A copy of the rules' triggers, so that a tool call which matches none never opens the store. It holds no rule's words.
import { resolve } from 'node:path';
import { dataPath } from './data-dir.js';
import type { Action } from './hook-event-types.js';
import { readIfExists } from './private-files.js';

export interface Trigger {
  /** The words that a command begins with. `*` stands for any words. */
  command?: string;
  /** A glob, from the top of the checkout. */
  path?: string;
  /** It stops the action every time, and not only once in a session. */
  block: boolean;
}

export interface ListedTrigger extends Trigger {
  /** The key of its rule's project. */
  project: string;
  /** In lower case. Nothing matches unless its text holds all those of one list. */
  needles: string[][];
}

export const listedTriggers = (dataDir: string): ListedTrigger[] =>
  JSON.parse(readIfExists(dataPath(dataDir, 'triggers')) ?? '[]');

/** Those that an action could match, going by its letters alone. It spares nearly every call the parser. */
export function likelyTriggers(
  dataDir: string,
  { command = '', files = [] }: Action,
  cwd: string,
): ListedTrigger[] {
  const triggers = listedTriggers(dataDir);
  if (triggers.length === 0) return [];
  const unquoted = command.replaceAll('"', '').replaceAll("'", '').replaceAll('\\', '');
  const paths = [cwd, ...files.map((file) => resolve(cwd, file))].join('\n').replaceAll('\\', '/');
  const text = `${unquoted}\n${paths}`.toLowerCase();
  return triggers.filter(({ needles }) =>
    needles.some((all) => all.every((needle) => text.includes(needle))),
  );
}
