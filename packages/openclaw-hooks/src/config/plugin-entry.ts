// Switches our plugin on in `openclaw.json`, by editing its text.
import { isDeepStrictEqual } from 'node:util';
import { UserError } from '@hive-mind/core';
import { jsonText, type PluginConfig, valueAt } from '@hive-mind/installer';
import { asArray, asRecord, type JsonObject } from '@hive-mind/shim-core/internal';
import { PLUGIN_ID } from '../plugin-api.js';
import { nodeAt } from './json5-tree.js';
import { parseConfig, readConfig } from './read-config.js';

const ENTRY = ['plugins', 'entries', PLUGIN_ID];
const ALLOW = ['plugins', 'allow'];
/** Without the second, OpenClaw loads the plugin and refuses it every hook that sees a message. */
const SWITCHES = [
  [...ENTRY, 'enabled'],
  [...ENTRY, 'hooks', 'allowConversationAccess'],
];

/** A list that is missing or empty allows every plugin. One with only our name would shut the others out. */
function allowListLacksUs(config: JsonObject): boolean {
  const allowed = asArray(valueAt(config, ALLOW));
  return allowed.length > 0 && !allowed.includes(PLUGIN_ID);
}

const isSwitchedOn = (config: JsonObject) =>
  SWITCHES.every((path) => valueAt(config, path) === true) && !allowListLacksUs(config);

function byHand(path: string, why: string, config: JsonObject): UserError {
  return new UserError(
    [
      `${path} was left untouched, because ${why}. Add this to "plugins.entries", and install again:`,
      `  "${PLUGIN_ID}": { "enabled": true, "hooks": { "allowConversationAccess": true } }`,
      ...(allowListLacksUs(config) ? [`Also add "${PLUGIN_ID}" to "plugins.allow".`] : []),
    ].join('\n'),
  );
}

/** All that an edit of ours must leave as it was. */
function theirs(config: unknown): unknown {
  const { plugins, ...rest } = asRecord(config);
  const { entries, allow, ...settings } = asRecord(plugins);
  const { [PLUGIN_ID]: _, ...others } = asRecord(entries);
  return [rest, settings, others, asArray(allow).filter((id) => id !== PLUGIN_ID)];
}

function checked(path: string, before: string, after: string): string {
  if (isDeepStrictEqual(theirs(parseConfig(path, before)), theirs(parseConfig(path, after)))) return after;
  throw new UserError(`${path} was left untouched, because editing it would have changed other settings.`);
}

function add(path: string, original: string): string {
  const config = readConfig(path, original);
  if (isSwitchedOn(config)) return original;
  if (!isDeepStrictEqual(config.plugins, valueAt(parseConfig(path, original), ['plugins'])))
    throw byHand(path, 'its "plugins" come from an $include', config);

  let text = original.trim() ? original : '{}\n';
  for (const setting of SWITCHES) text = jsonText.set(text, setting, true, nodeAt);
  const allow = nodeAt(text, ALLOW);
  if (allow && allowListLacksUs(config)) text = jsonText.append(text, allow, PLUGIN_ID);
  if (!isSwitchedOn(readConfig(path, text))) throw byHand(path, 'we could not edit it', config);
  return checked(path, original, text);
}

function remove(path: string, original: string): string {
  parseConfig(path, original);
  let text = original;
  const allowed = nodeAt(text, ALLOW)?.children ?? [];
  const ours = allowed.find((item) => item.value === PLUGIN_ID);
  // Emptying the list would let every plugin in.
  if (ours && allowed.length > 1) text = jsonText.remove(text, ours);

  const entry = nodeAt(text, ENTRY);
  if (!entry) return checked(path, original, text);
  text = jsonText.remove(text, entry);
  for (const container of [['plugins', 'entries'], ['plugins']]) {
    const node = nodeAt(text, container);
    if (node && text.slice(node.offset, node.offset + node.length) === '{}')
      text = jsonText.remove(text, node);
  }
  return checked(path, original, text);
}

export function pluginEntry(path: string): PluginConfig {
  return {
    path,
    has: (text) => isSwitchedOn(readConfig(path, text)),
    add: (text) => add(path, text),
    remove: (text) => remove(path, text),
  };
}
