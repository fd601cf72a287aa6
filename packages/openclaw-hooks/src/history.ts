// One SQLite database for each agent. Its sessions mix the owner's words with other people's.

import { basename, join, resolve } from 'node:path';
import { openDatabase } from '@hive-mind/core';
import {
  type HistorySource,
  newTurn,
  type ReadOptions,
  type SeenIds,
  type TurnDraft,
  turnEvents,
} from '@hive-mind/harvest';
import { asRecord, asString, type JsonObject, listDir, parseObject } from '@hive-mind/shim-core/internal';
import { decompress } from 'fzstd';
import {
  isFromPerson,
  mayBePrivateSession,
  openClawActivity,
  openClawFinalReply,
  openClawLabels,
  openClawStateDir,
  openClawText,
} from './payloads.js';
import { OPENCLAW } from './traits.js';

const DATABASE = 'openclaw-agent.sqlite';
const BUSY_MS = 2000;

type Database = ReturnType<typeof openDatabase>;

interface Session {
  id: string;
  stateDir: string;
  /** The conversations that the gateway knows to be with one person. */
  directChats: Set<unknown>;
}

function entriesOf(db: Database, sessionId: string): JsonObject[] {
  return db
    .prepare('SELECT * FROM transcript_events WHERE session_id = ? ORDER BY seq')
    .all(sessionId)
    .map(({ event_json, event_zstd }) => {
      const json = event_zstd ? Buffer.from(decompress(event_zstd)).toString() : event_json;
      return parseObject(json ?? '') ?? {};
    });
}

/** The channel on which the owner said this in private, or nothing if that is not certain. */
function ownersChannel(message: JsonObject, { directChats }: Session): { channel: unknown } | undefined {
  const { senderIsOwner, transport } = asRecord(message.__openclaw);
  const { channel, conversationRef } = asRecord(transport);
  const isDirect = channel === undefined || channel === 'webchat' || directChats.has(conversationRef);
  return senderIsOwner === true && isDirect && isFromPerson(message.provenance) ? { channel } : undefined;
}

/** `steps` are the turn's messages so far, and end with the model's. */
function addMessage(turn: TurnDraft, steps: JsonObject[], timestamp: string | undefined): void {
  const message = steps.at(-1) ?? {};
  const text = openClawFinalReply(message);
  if (text) Object.assign(turn, openClawActivity(steps), { reply: { text, timestamp } });
  turn.finished = message.stopReason !== 'toolUse';
}

function* foldTurns(entries: JsonObject[], session: Session, seen: SeenIds): Generator<TurnDraft> {
  const cwd = asString(entries.find((entry) => entry.type === 'session')?.cwd) ?? '';
  let turn: TurnDraft | undefined;
  let promptKey: unknown;
  let steps: JsonObject[] = [];
  for (const entry of entries) {
    const message = asRecord(entry.message);
    const timestamp = asString(entry.timestamp);
    steps.push(message);
    // What follows a finished turn with no prompt of its own answers something else, such as a heartbeat.
    if (message.role === 'assistant' && turn && !turn.reply) addMessage(turn, steps, timestamp);
    const isRetry = message.idempotencyKey !== undefined && message.idempotencyKey === promptKey;
    if (message.role !== 'user' || isRetry) continue;

    promptKey = message.idempotencyKey;
    steps = [];
    if (turn) turn.finished = true;
    // A fork starts with copies of its parent's entries.
    const identity = `openclaw:${entry.id}:${timestamp}`;
    const owners = seen.has(identity) ? undefined : ownersChannel(message, session);
    seen.add(identity);
    turn =
      owners &&
      newTurn({
        ...OPENCLAW,
        sessionId: session.id,
        cwd,
        labels: openClawLabels(session.stateDir, owners.channel),
      });
    if (!turn) continue;
    turn.prompts.push({ text: openClawText(message), timestamp });
    yield turn;
  }
}

function* read(path: string, options: ReadOptions) {
  const db = openDatabase(path, { readOnly: true, timeout: BUSY_MS });
  try {
    const stateDir = resolve(path, '../../../..');
    const direct = db.prepare("SELECT conversation_id FROM conversations WHERE kind = 'direct'").all();
    const directChats = new Set(direct.map((row) => row.conversation_id));
    const sessions = db
      .prepare('SELECT session_id, session_key FROM session_windows ORDER BY created_at')
      .all();
    for (const { session_id: id, session_key: key } of sessions) {
      if (mayBePrivateSession(key))
        yield* turnEvents(foldTurns(entriesOf(db, id), { id, stateDir, directChats }, options.seen), options);
    }
  } finally {
    db.close();
  }
}

const isDatabase = (path: string) => basename(path) === DATABASE;

export const openClawHistory: HistorySource = {
  name: 'openclaw',
  roots(env) {
    const agents = join(openClawStateDir(env), 'agents');
    return listDir(agents).map((agent) => join(agents, agent, 'agent', DATABASE));
  },
  isTranscript: isDatabase,
  isDatabase,
  recognises: () => false,
  read,
};
