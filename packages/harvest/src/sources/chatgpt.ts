import {
  asArray,
  asRecord,
  asString,
  isRecord,
  type JsonObject,
  shortHash,
} from '@hive-mind/shim-core/internal';
import { branchItems, branchTo, NO_TEXT, readRecords, skip, TOOL_NOISE } from '../chats/read-records.js';
import { holdsRecord } from '../json-records.js';
import type { FormatReader, Item, Message } from '../reader.js';
import { parseTime } from '../time.js';

const HIDDEN = 'hidden context, such as custom instructions';
const CONTEXT_TYPES = ['user_editable_context', 'model_editable_context'];
const SPOKEN_TYPES = ['text', 'multimodal_text'];

/** Citations and widgets. Only one that names an entity stands for words in the sentence. */
const MARKER = / ?\ue200([^\ue200\ue201]*)\ue201|[\ue200-\ue206]|【\d+(?::\d+)?†[^】\n]*】/g;
const CANVAS = /^:::writing(?:\{.*\})?\r?\n([\s\S]*?)\r?\n:::[ \t]*$/gm;

function withoutMarkup(text: string): string {
  return text.replace(CANVAS, '$1').replace(MARKER, (marker, inside = '') => {
    const name = /^entity\ue202\["[^"]*",\s*"([^"]*)"/.exec(inside)?.[1];
    return name ? `${marker.startsWith(' ') ? ' ' : ''}${name}` : '';
  });
}

/** The message, or why it is left out. */
function messageOf(message: JsonObject): Message | string {
  const { role } = asRecord(message.author);
  const { content_type: type = 'text', parts } = asRecord(message.content);
  const isHidden = asRecord(message.metadata).is_visually_hidden_from_conversation || message.weight === 0;
  if (role === 'system' || isHidden || CONTEXT_TYPES.includes(String(type))) return HIDDEN;
  const isForUser = (message.recipient ?? 'all') === 'all' && message.channel !== 'analysis';
  if ((role !== 'user' && role !== 'assistant') || !isForUser || !SPOKEN_TYPES.includes(String(type)))
    return TOOL_NOISE;

  const text = asArray(parts)
    .flatMap((part) => asString(isRecord(part) ? part.text : part) ?? [])
    .join('\n');
  if (!text.trim()) return NO_TEXT;
  const time = parseTime(message.create_time);
  return { role, text: role === 'user' ? text : withoutMarkup(text), id: asString(message.id), time };
}

/** For a conversation that does not say which branch is showing. */
function latestLeaf(nodes: Map<unknown, JsonObject>): JsonObject | undefined {
  const parents = new Set([...nodes.values()].map(({ parent }) => parent));
  const timeOf = ({ message }: JsonObject) => parseTime(asRecord(message).create_time) ?? 0;
  const leaves = [...nodes].flatMap(([id, node]) => (parents.has(id) ? [] : [node]));
  return leaves.sort((a, b) => timeOf(a) - timeOf(b)).at(-1);
}

function* itemsOf(record: JsonObject): Generator<Item> {
  if (record.mapping == null) return yield* skip('conversations with no messages');
  if (!isRecord(record.mapping)) throw new Error('its "mapping" is not an object');
  if (record.is_do_not_remember === true)
    return yield* skip('conversations that ChatGPT was told not to remember');
  const nodes = new Map<unknown, JsonObject>(
    Object.entries(record.mapping).map(([id, node]) => [id, asRecord(node)]),
  );
  const branch = branchTo(nodes.get(record.current_node) ?? latestLeaf(nodes), ({ parent }) =>
    nodes.get(parent),
  );
  const messagesIn = (list: JsonObject[]) => list.map(({ message }) => message).filter(isRecord);

  const title = asString(record.title);
  const id =
    asString(record.conversation_id) ??
    asString(record.id) ??
    shortHash(String(record.create_time), title ?? '');
  const about = { id, title, time: parseTime(record.create_time) };
  yield* branchItems(about, messagesIn(branch).map(messageOf), messagesIn([...nodes.values()]).length);
}

export const chatGptExport: FormatReader = {
  name: 'chatgpt',
  isExport: true,
  recognises: (input) =>
    holdsRecord(input, /"mapping"\s*:/, ({ mapping }) =>
      Object.values(asRecord(mapping)).some(
        (node) => isRecord(node) && ('message' in node || 'parent' in node),
      ),
    ),
  read: (input) => readRecords(input, itemsOf),
};
