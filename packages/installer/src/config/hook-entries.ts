import { isDeepStrictEqual } from 'node:util';
import { UserError } from '@hive-mind/core';
import { asArray, asRecord, type JsonObject, MCP_SERVER_NAME } from '@hive-mind/shim-core/internal';
import { type JSONPath, type Node, parse } from 'jsonc-parser';
import type { HookDescription, HostDescription, InstalledHook } from '../host-description.js';
import { delayed, scriptOf } from '../runtime/hook-command.js';
import { type ConfigFile, lineAt } from './config-file.js';
import { append, nodeAt, remove, replace } from './json-text.js';

type HookName = Pick<HookDescription, 'event' | 'script'>;

export const isSameHook = (a: HookName) => (b: HookName) => a.event === b.event && a.script === b.script;

/** A hook of the user's may call another of our server's tools. */
const ourToolIn = ({ promptTool }: HostDescription, { server, tool }: JsonObject) =>
  server === MCP_SERVER_NAME && tool === promptTool?.name ? promptTool?.name : undefined;

/** The fields of an entry that say what it runs. */
function actionOf(
  { script, givesWay, toolFields }: HookDescription,
  commandFor: (script: string) => string,
): JsonObject {
  if (!toolFields) return { command: givesWay ? delayed(commandFor(script)) : commandFor(script) };
  const input = Object.fromEntries(toolFields.map((field) => [field, `\${${field}}`]));
  return { server: MCP_SERVER_NAME, tool: script, input };
}

/** Every hook in a config, whoever's it is. One that is not ours has an empty `script`. */
export function allHooks(host: HostDescription, text: string): InstalledHook[] {
  const events = asRecord(asRecord(parse(text, [], { allowTrailingComma: true })).hooks);
  return Object.entries(events).flatMap(([event, list]) =>
    asArray(list).flatMap((item, groupIndex) => {
      const group = asRecord(item);
      const entries = host.format.layout === 'flat' ? [group] : asArray(group.hooks).map(asRecord);
      return entries.map((entry, index): InstalledHook => {
        const command = String(entry.command ?? '');
        return {
          event,
          script: scriptOf(command, host.id) ?? ourToolIn(host, entry) ?? '',
          command,
          entry,
          group,
          position: [groupIndex, index],
        };
      });
    }),
  );
}

export function ourHooks(host: HostDescription, text: string): InstalledHook[] {
  return allHooks(host, text).filter(({ script }) => script);
}

function entryPath(host: HostDescription, { event, position: [group, index] }: InstalledHook): JSONPath {
  return host.format.layout === 'flat' ? ['hooks', event, group] : ['hooks', event, group, 'hooks', index];
}

/** Last first, so that the places of the others hold. A group goes with its only entry. */
function removeEach(host: HostDescription, text: string, hooks: InstalledHook[]): string {
  return hooks.reduceRight((edited, hook) => {
    const path = entryPath(host, hook);
    const isAlone = nodeAt(edited, path.slice(0, -1))?.children?.length === 1;
    return remove(edited, nodeAt(edited, isAlone ? path.slice(0, 3) : path) as Node);
  }, text);
}

/**
 * Gives the text with each of our hooks in it once, and the keys that had to be made for them.
 * A list that was `createdEarlier` goes with the last hook in it.
 */
export function addHooks(
  host: HostDescription,
  file: ConfigFile,
  commandFor: (script: string) => string,
  createdEarlier?: string[][],
): { text: string; created: string[][] } {
  const present = ourHooks(host, file.text);
  const unwanted = present.filter(
    (hook) => !host.hooks.some(isSameHook(hook)) || present.find(isSameHook(hook)) !== hook,
  );
  const unneededLists = (createdEarlier ?? keysAround(present)).filter(
    ([key, event]) => key === 'hooks' && event && !host.hooks.some((hook) => hook.event === event),
  );
  let text = removeUnused(removeEach(host, file.text, unwanted), unneededLists);
  const created: string[][] = [];

  function ensure(path: string[], empty: unknown): Node {
    if (!nodeAt(text, path)) {
      text = append(text, nodeAt(text, path.slice(0, -1)) as Node, empty, path.at(-1));
      created.push(path);
    }
    return nodeAt(text, path) as Node;
  }
  function ensureContainer(path: string[], type: 'object' | 'array'): Node {
    const node = ensure(path, type === 'array' ? [] : {});
    if (node.type === type) return node;
    const line = lineAt(file.text, nodeAt(file.text, path)?.offset ?? 0);
    throw new UserError(
      `${file.path}, line ${line}: "${path.join('.')}" should be an ${type}, so the file was left untouched.`,
    );
  }

  for (const [key, value] of Object.entries(host.format.required ?? {})) ensure([key], value);
  for (const hook of host.hooks) {
    const action = actionOf(hook, commandFor);
    const existing = ourHooks(host, text).find(isSameHook(hook));
    if (existing) {
      // It keeps its place and the user's own changes, such as a timeout. A host may tie its trust to both.
      const path = entryPath(host, existing);
      for (const [field, value] of Object.entries(action)) {
        if (isDeepStrictEqual(structuredClone(existing.entry[field]), value)) continue;
        const node = nodeAt(text, [...path, field]);
        text = node ? replace(text, node, value) : append(text, nodeAt(text, path) as Node, value, field);
      }
      continue;
    }
    ensureContainer(['hooks'], 'object');
    const list = ensureContainer(['hooks', hook.event], 'array');
    const { matcher } = hook;
    const entry: JsonObject = { ...host.format.entry, ...hook.entry, ...action };
    text = append(
      text,
      list,
      host.format.layout === 'flat' ? { ...entry, matcher } : { matcher, hooks: [entry] },
    );
  }
  return { text, created };
}

/** The keys that hold our hooks: what we take to be ours when no record says. */
export function keysAround(hooks: InstalledHook[]): string[][] {
  return [['hooks'], ...hooks.map(({ event }) => ['hooks', event])];
}

/** Takes out those of the keys that we `created` which nobody has put to use. */
function removeUnused(text: string, created: string[][]): string {
  const beganHooks = created.some((path) => path.join() === 'hooks');
  return created.reduceRight((edited, path) => {
    const node = path.length > 0 ? nodeAt(edited, path) : undefined;
    // A required field, such as a version, stays if someone has come to use the hooks that we began.
    const isUnused =
      path[0] === 'hooks' ? node?.children?.length === 0 : !(beganHooks && nodeAt(edited, ['hooks']));
    return node && isUnused ? remove(edited, node) : edited;
  }, text);
}

export function removeHooks(host: HostDescription, text: string, created: string[][]): string {
  return removeUnused(removeEach(host, text, ourHooks(host, text)), created);
}

/** Other people's hooks whose place in their list differs between two versions of a config. */
export function movedHooks(host: HostDescription, before: string, after: string): InstalledHook[] {
  const [earlier, later] = [before, after].map((text) =>
    allHooks(host, text).filter(({ script }) => !script),
  );
  return later?.filter(({ position }, index) => position.join() !== earlier?.[index]?.position.join()) ?? [];
}
