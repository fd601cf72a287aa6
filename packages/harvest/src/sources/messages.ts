// The format that we document for everything else: JSON Lines of role, text and time.

import { isAbsolute } from 'node:path';
import { asString, expandHome, type JsonObject, shortHash } from '@hive-mind/shim-core/internal';
import { conversationIn } from '../chats/read-records.js';
import { headRecords, recordsOf } from '../input-lines.js';
import type { Conversation, FormatReader, Message } from '../reader.js';
import { parseTime } from '../time.js';

const HIDDEN_ROLES = ['system', 'developer', 'tool'];

const roleOf = (record: JsonObject) => String(record.role).trim().toLowerCase();

/** The message, or what is wrong with the line. */
function messageIn(record: JsonObject): Message | string {
  const role = roleOf(record);
  const time = parseTime(record.time);
  if (role !== 'user' && role !== 'assistant') return '"role" must be "user" or "assistant"';
  if (typeof record.text !== 'string') return '"text" must be a string';
  if (record.time != null && !time) return '"time" must be like 2026-03-01T09:30:00Z, or Unix time';
  if (record.cwd && !isAbsolute(expandHome(String(record.cwd)))) return '"cwd" must be a full path';
  return { role, text: record.text, time };
}

export const messagesReader: FormatReader = {
  name: 'jsonl',
  isFallback: true,
  isCandidate: (path) => /\.(?:jsonl|ndjson)$/i.test(path),
  recognises: (input) =>
    headRecords(input).some((record) => 'role' in record && 'text' in record) ||
    // A first line that is longer than the head.
    /^\s*\{[^\n{]*"role"\s*:[^\n{]*"text"\s*:[^\n]*$/.test(input.head),
  async *read(input) {
    const conversations = new Map<string, Conversation>();
    let unnamed: string | undefined;
    for await (const line of recordsOf(input)) {
      if (line.kind === 'problem') yield line;
      else if (HIDDEN_ROLES.includes(roleOf(line.record)))
        yield { kind: 'skipped', reason: 'system and tool messages' };
      else {
        const { record, where } = line;
        const message = messageIn(record);
        if (typeof message === 'string') {
          yield { kind: 'problem', message: `${where}: ${message}.` };
          continue;
        }
        // By its first message, so that the file can grow and be renamed.
        unnamed ??= shortHash('jsonl', message.text, String(message.time));
        const conversation = conversationIn(conversations, { id: String(record.session ?? '') || unnamed });
        conversation.title ??= asString(record.title);
        conversation.cwd ??= record.cwd ? expandHome(String(record.cwd)) : undefined;
        conversation.messages.push(message);
      }
    }
    yield* conversations.values();
  },
};
