// Hermes loads only the plugins in `plugins.enabled`. The text is edited in place, so all else keeps its bytes.
import { isDeepStrictEqual } from 'node:util';
import { UserError } from '@hive-mind/core';
import { asArray, asRecord, type JsonObject } from '@hive-mind/shim-core/internal';
import { type Document, isMap, isScalar, isSeq } from 'yaml';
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

export const PLUGIN_NAME = 'hive-mind';

/** Empty if the text is not valid. */
export function configValue(text: string): JsonObject {
  const document = parse(text);
  return document.errors.length > 0 ? {} : asRecord(document.toJS());
}

export const pluginList = (text: string, list: 'enabled' | 'disabled'): unknown[] =>
  asArray(asRecord(configValue(text).plugins)[list]);

export const isEnabled = (text: string): boolean => pluginList(text, 'enabled').includes(PLUGIN_NAME);

function withOurName(text: string, document: Document): string {
  const item = [`- ${PLUGIN_NAME}`];
  const list = ['enabled:', `  ${item}`];
  const plugins = pairOf(document.contents, 'plugins');
  if (!plugins) return insertLines(text, text.length, ['plugins:', ...list.map((line) => `  ${line}`)]);
  if (!isMap(plugins.value)) return fillEmpty(text, plugins, list);
  const enabled = pairOf(plugins.value, 'enabled');
  if (!enabled) return prependTo(text, plugins.value, `enabled: [${PLUGIN_NAME}]`, list);
  return isSeq(enabled.value)
    ? prependTo(text, enabled.value, PLUGIN_NAME, item)
    : fillEmpty(text, enabled, item);
}

/** Whether the two mean the same, our name aside. */
function differsOnlyByUs(before: string, after: string): boolean {
  const rest = (text: string) => {
    const config = configValue(text);
    const enabled = pluginList(text, 'enabled').filter((name) => name !== PLUGIN_NAME);
    return { ...config, plugins: { ...asRecord(config.plugins), enabled } };
  };
  return parse(after).errors.length === 0 && isDeepStrictEqual(rest(before), rest(after));
}

/** Nothing, or a collection of the kind that Hermes expects there. */
const isNullOr = (value: unknown, isList: boolean) =>
  value == null || (typeof value === 'object' && Array.isArray(value) === isList);

export function enable(text: string, path: string): string {
  if (isEnabled(text)) return text;
  const document = parse(text);
  const line = document.errors[0]?.linePos?.[0].line;
  if (line) throw new UserError(`${path}, line ${line}, is not valid YAML. Nothing was changed.`);
  const { plugins } = configValue(text);
  const edited = withOurName(text, document);
  const isUsual = isNullOr(plugins, false) && isNullOr(asRecord(plugins).enabled, true);
  if (isUsual && isEnabled(edited) && differsOnlyByUs(text, edited)) return edited;
  throw new UserError(
    `${path} cannot be edited safely. Add this to it, then install again:\nplugins:\n  enabled:\n    - ${PLUGIN_NAME}`,
  );
}

export function disable(text: string, path: string): string {
  if (!isEnabled(text)) return text;
  const list = pairOf(pairOf(parse(text).contents, 'plugins')?.value, 'enabled')?.value;
  if (isSeq(list)) {
    const ours = list.items.find((item) => isScalar(item) && item.value === PLUGIN_NAME);
    const [from, to] = [startOf(ours), endOf(ours)];
    const edited = list.flow
      ? text.slice(0, from) + text.slice(to).replace(/^\s*, ?/, '')
      : splice(text, lineStart(text, from), nextLine(text, to));
    if (ours && differsOnlyByUs(text, edited)) return disable(edited, path);
  }
  throw new UserError(
    `${path} cannot be edited safely. Remove ${PLUGIN_NAME} from plugins.enabled yourself.`,
  );
}
