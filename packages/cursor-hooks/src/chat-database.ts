// The IDE's `state.vscdb`. Its format is undocumented, and any value in it can be null or broken.
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { openDatabase } from '@hive-mind/core';
import { newTurn, type ReadOptions, type TurnDraft, turnEvents } from '@hive-mind/harvest';
import {
  asArray,
  asRecord,
  asString,
  DAY_MS,
  type JsonObject,
  parseObject,
  readIfExists,
} from '@hive-mind/shim-core/internal';
import { fromCursorPath } from './payloads.js';
import { CURSOR } from './traits.js';

const USER_BUBBLE = 1;
const BUSY_MS = 2000;

type Database = ReturnType<typeof openDatabase>;

function timeOf(...candidates: unknown[]): string | undefined {
  const times = candidates.map(
    (time) => new Date(typeof time === 'string' || typeof time === 'number' ? time : Number.NaN),
  );
  return times.find((time) => time.getTime() > 0)?.toISOString();
}

/** Newer versions list each chat's workspace in a table of their own. */
function workspaceFolder(db: Database, path: string, composerId: string): string | undefined {
  if (!db.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'composerHeaders'").get()) return undefined;
  const workspace = db
    .prepare('SELECT workspaceId FROM composerHeaders WHERE composerId = ?')
    .get(composerId)?.workspaceId;
  const described = readIfExists(
    join(dirname(path), '..', 'workspaceStorage', String(workspace), 'workspace.json'),
  );
  const url = asString(parseObject(described ?? '')?.folder);
  return url?.startsWith('file:///') ? fileURLToPath(url) : undefined;
}

/** A call that the user rejected is `completed` too. Old chats give no status. */
const wasCarriedOut = ({ status = 'completed', userDecision, additionalData }: JsonObject) =>
  status === 'completed' && userDecision !== 'rejected' && asRecord(additionalData).status !== 'rejected';

function addBubble(turn: TurnDraft, bubble: JsonObject, timestamp: string | undefined): void {
  const tool = asRecord(bubble.toolFormerData);
  const { relativeWorkspacePath: file, command } =
    (wasCarriedOut(tool) && parseObject(String(tool.params))) || {};
  if (/^(?:edit_file|search_replace|write)/.test(String(tool.name)) && typeof file === 'string')
    turn.files.push(file);
  if (String(tool.name).startsWith('run_terminal') && typeof command === 'string')
    turn.commands.push(command);
  const text = asString(bubble.text);
  if (tool.name) turn.reply = undefined;
  else if (text) turn.reply = { text, timestamp };
}

function chatTurns(composer: JsonObject, bubbles: JsonObject[], context: TurnDraft['context']): TurnDraft[] {
  const turns: TurnDraft[] = [];
  let timestamp = timeOf(composer.createdAt);
  for (const bubble of bubbles) {
    timestamp =
      timeOf(bubble.createdAt, asRecord(bubble.timingInfo).clientRpcSendTime, bubble.timestamp) ?? timestamp;
    const turn = turns.at(-1);
    if (bubble.type === USER_BUBBLE)
      turns.push({ ...newTurn(context), prompts: [{ text: asString(bubble.text) ?? '', timestamp }] });
    else if (turn) addBubble(turn, bubble, timestamp);
  }
  const isIdle = Date.now() - Date.parse(timestamp ?? '') > DAY_MS;
  const isRunning = !isIdle && (composer.status === 'generating' || !turns.at(-1)?.reply);
  return turns.map((turn) => ({ ...turn, finished: !isRunning || turn !== turns.at(-1) }));
}

/** The chats that no transcript has covered. It is opened read-only, and only chat keys are read. */
export function* cursorDatabaseEvents(path: string, options: ReadOptions) {
  const db = openDatabase(path, { readOnly: true, timeout: BUSY_MS });
  try {
    if (!db.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'cursorDiskKV'").get()) return;
    const lookUp = db.prepare('SELECT CAST(value AS TEXT) AS json FROM cursorDiskKV WHERE key = ?');
    const storedAt = (key: string) => parseObject(lookUp.get(key)?.json ?? '') ?? {};
    const ids: string[] = db
      .prepare(
        "SELECT substr(key, 14) AS id FROM cursorDiskKV WHERE key > 'composerData:' AND key < 'composerData;'",
      )
      .all()
      .map(({ id }) => id);
    const subagents = new Set(
      ids.flatMap((id) => asArray(storedAt(`composerData:${id}`).subagentComposerIds)),
    );

    for (const sessionId of ids.filter((id) => !options.seen.has(id) && !subagents.has(id))) {
      const composer = storedAt(`composerData:${sessionId}`);
      const headers = asArray(composer.fullConversationHeadersOnly).map(asRecord);
      const bubbles = [
        ...asArray(composer.conversation).map(asRecord),
        ...headers.map((header) => ({ ...header, ...storedAt(`bubbleId:${sessionId}:${header.bubbleId}`) })),
      ];
      const folder =
        asString(asRecord(asRecord(composer.workspaceIdentifier).uri).fsPath) ??
        workspaceFolder(db, path, sessionId) ??
        bubbles.map((bubble) => asString(bubble.workspaceProjectDir)).find(Boolean);
      const turns = chatTurns(composer, bubbles, { ...CURSOR, sessionId, cwd: fromCursorPath(folder ?? '') });
      yield* turnEvents(turns, { ...options, isIdle: false });
    }
  } finally {
    db.close();
  }
}
