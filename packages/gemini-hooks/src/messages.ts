// A chat's file is a log of changes to a list of messages. This replays it.
import { asArray, asRecord, asString, type JsonObject } from '@hive-mind/shim-core/internal';

const ADDED_BY_HOST = [
  '<session_context>',
  '<state_snapshot>',
  'I ran the following shell command:',
  "Here is the user's editor context",
  "Here is a summary of changes in the user's editor",
  'System: ',
];
const INTERRUPTED = '[The previous response was interrupted';

/** A prompt without what hooks have injected, or the files that `@name` has pulled in. */
export function geminiTypedText(prompt: string): string {
  const [typed = ''] = prompt.split('\n--- Content from referenced files ---');
  return typed.includes('<hook_context>')
    ? typed.replace(/<hook_context>[^<]*<\/hook_context>/g, '').trim()
    : typed.trim();
}

export function textOf(content: unknown): string {
  if (typeof content === 'string') return content;
  return asArray(content)
    .map((part) => asString(asRecord(part).text) ?? '')
    .join('');
}

export const isAddedByHost = (text: string): boolean => ADDED_BY_HOST.some((start) => text.startsWith(start));

/** Empty for a model's message, and for a tool's result. */
export const promptOf = ({ type, content }: JsonObject): string =>
  type === 'user' ? geminiTypedText(textOf(content)) : '';

/** The whole history, if this record writes it out again. */
export function checkpointIn(record: JsonObject): JsonObject[] | undefined {
  const { messages } = asRecord(record.$set ?? record);
  return Array.isArray(messages) ? messages.map(asRecord) : undefined;
}

/** Without what its tools gave, which is most of a chat's size. */
function slimmed(message: JsonObject): JsonObject {
  const toolCalls = asArray(message.toolCalls).map((call) => ({
    ...asRecord(call),
    result: undefined,
    resultDisplay: undefined,
  }));
  return {
    ...message,
    content: message.type === 'user' ? textOf(message.content) : message.content,
    toolCalls,
  };
}

/** A checkpoint holds a model's message as it is sent back to the model: in parts, with its thoughts and calls. */
function asFirstWritten(message: JsonObject): JsonObject {
  if (message.type !== 'gemini' || !Array.isArray(message.content)) return message;
  const parts = message.content.map(asRecord);
  const content = textOf(parts.filter(({ thought }) => !thought));
  const toolCalls = message.toolCalls ?? parts.flatMap(({ functionCall }) => functionCall ?? []);
  return content.startsWith(INTERRUPTED) ? message : { ...message, content, toolCalls };
}

class Chat {
  readonly messages = new Map<unknown, JsonObject>();
  /** The prompt of each message that the model still has. */
  private history = new Map<unknown, string>();
  /** What was written since the model last spoke. Compression writes its copies then. */
  private readonly unanswered = new Set<unknown>();

  /** A message is written again as it grows, and the last version counts. */
  write(message: JsonObject): void {
    this.messages.set(message.id, slimmed(message));
    this.history.set(message.id, promptOf(message));
    if (message.type === 'gemini' && typeof message.content === 'string') this.unanswered.clear();
    else this.unanswered.add(message.id);
  }

  rewindTo(id: unknown): void {
    const ids = [...this.messages.keys()];
    if (this.messages.has(id)) for (const later of ids.slice(ids.indexOf(id))) this.messages.delete(later);
  }

  /** It adds the turns that are written nowhere else. A new prompt in the words of one that it drops is a copy. */
  checkpoint(listed: JsonObject[]): void {
    const history = new Map(listed.map((message) => [message.id, promptOf(message)]));
    const dropped = [...this.history].flatMap(([id, prompt]) => (prompt && !history.has(id) ? prompt : []));
    const lastId = [...this.messages.keys()].at(-1);
    let isTurnOpen = false;
    for (const message of listed) {
      const { id } = message;
      const prompt = history.get(id);
      const isNew = !this.history.has(id) && !this.messages.has(id);
      if (prompt) {
        const original = isNew || this.unanswered.has(id) ? dropped.indexOf(prompt) : -1;
        if (original !== -1) {
          dropped.splice(original, 1);
          this.messages.delete(id);
        }
        isTurnOpen = original === -1 && !isAddedByHost(prompt) && (isNew || id === lastId);
      }
      if (isNew && isTurnOpen) this.messages.set(id, slimmed(asFirstWritten(message)));
    }
    this.history = history;
    this.unanswered.clear();
  }
}

/**
 * The messages as they were lived, each once. Compression writes copies of messages under new ids, and then a checkpoint
 * or, in later versions, a `$patch`.
 */
export function livedMessages(records: Iterable<JsonObject>): JsonObject[] {
  const chat = new Chat();
  let sinceSet: unknown[] | undefined;
  for (const record of records) {
    if (record.id) {
      if (!chat.messages.has(record.id)) sinceSet?.push(record.id);
      chat.write(record);
      continue;
    }
    if (asRecord(record.$patch).removeIds) for (const id of sinceSet ?? []) chat.messages.delete(id);
    if (record.$rewindTo) chat.rewindTo(record.$rewindTo);
    const checkpoint = checkpointIn(record);
    if (checkpoint) chat.checkpoint(checkpoint);
    sinceSet = asRecord(record.$set).sessionId ? [] : undefined;
  }
  return [...chat.messages.values()];
}
