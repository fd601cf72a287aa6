import { asArray, asRecord, asString, type JsonObject, shortHash } from '@hive-mind/shim-core/internal';
import { branchItems, branchTo, NO_TEXT, readRecords, skip, TOOL_NOISE } from '../chats/read-records.js';
import { holdsRecord } from '../json-records.js';
import type { FormatReader, Item, Message } from '../reader.js';
import { parseTime } from '../time.js';

/** What the user saw of a block. An artifact counts, since it is often the whole answer and exists nowhere else. */
function shownText({ type, text, name, input }: JsonObject): string | undefined {
  if (type === 'text' || type === 'voice_note') return asString(text);
  if (type !== 'tool_use') return undefined;
  const { content, file_text } = asRecord(input);
  if (name === 'artifacts') return asString(content);
  return name === 'create_file' ? asString(file_text) : undefined;
}

const TOOL_PLACEHOLDER = /(?:```\s*)?This block is not supported on your current device yet\.(?:\s*```)?/g;

/** A message's `text` repeats its blocks, with the reasoning and a placeholder for each tool. */
const withoutNoise = (text: string, blocks: JsonObject[]) =>
  blocks
    .reduce((rest, { thinking }) => rest.replace(asString(thinking)?.trim() ?? '', ''), text)
    .replace(TOOL_PLACEHOLDER, '')
    .trim();

/** The message, or why it is left out. */
function messageOf(message: JsonObject): Message | string {
  const role = message.sender === 'human' ? 'user' : message.sender;
  if (role !== 'user' && role !== 'assistant') return TOOL_NOISE;
  const blocks = asArray(message.content).map(asRecord);
  const text = [
    blocks.flatMap((block) => shownText(block)?.trim() || []),
    [withoutNoise(asString(message.text) ?? '', blocks)],
    // A long paste becomes an attachment, and may be all that was sent.
    asArray(message.attachments).map((attachment) => asString(asRecord(attachment).extracted_content)),
  ]
    .map((parts) => parts.filter(Boolean).join('\n\n'))
    .find(Boolean);
  if (!text) return blocks.some(({ type }) => type !== 'text') ? TOOL_NOISE : NO_TEXT;
  return { role, text, id: asString(message.uuid), time: parseTime(message.created_at) };
}

/** Exports that name each message's parent hold every branch, and the one showing ends in the latest message. */
function visibleBranch(messages: JsonObject[], leafId: unknown): JsonObject[] {
  const byId = new Map<unknown, JsonObject>(messages.map((message) => [message.uuid ?? message, message]));
  if (!messages.some(({ parent_message_uuid }) => byId.has(parent_message_uuid))) return messages;
  const before = new Map(messages.map((message, index) => [message, messages[index - 1]]));
  const parents = new Set(messages.map(({ parent_message_uuid }) => parent_message_uuid));
  const timeOf = ({ created_at }: JsonObject) => parseTime(created_at) ?? 0;
  const leaves = messages.filter(({ uuid }) => !parents.has(uuid)).sort((a, b) => timeOf(a) - timeOf(b));
  return branchTo(byId.get(leafId) ?? leaves.at(-1), (message) =>
    'parent_message_uuid' in message ? byId.get(message.parent_message_uuid) : before.get(message),
  );
}

function* itemsOf(record: JsonObject): Generator<Item> {
  if (!Array.isArray(record.chat_messages ?? [])) throw new Error('its "chat_messages" is not a list');
  const all = asArray(record.chat_messages).map(asRecord);
  if (all.length === 0) return yield* skip('conversations with no messages');
  const visible = visibleBranch(all, record.current_leaf_message_uuid).map(messageOf);
  const title = asString(record.name);
  const id = asString(record.uuid) ?? shortHash(String(record.created_at), title ?? '');
  yield* branchItems({ id, title, time: parseTime(record.created_at) }, visible, all.length);
}

export const claudeAiExport: FormatReader = {
  name: 'claude-ai',
  isExport: true,
  recognises: (input) =>
    holdsRecord(input, /"chat_messages"\s*:/, ({ chat_messages }) => Array.isArray(chat_messages)),
  read: (input) => readRecords(input, itemsOf),
};
