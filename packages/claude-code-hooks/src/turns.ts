import { newTurn, readTail, type SeenIds, type TurnDraft } from '@hive-mind/harvest';
import { asRecord, asString, type JsonObject, looksBack, parseObject } from '@hive-mind/shim-core/internal';
import {
  addAside,
  addAssistantRecord,
  addAttachment,
  addUserRecord,
  blocksOf,
  PromptQueue,
  promptIn,
  textOf,
} from './records.js';
import { Rewinds } from './rewinds.js';
import { CLAUDE_CODE } from './traits.js';

/** How far a hook reads into the turn before, for its recap and for a failure that this turn may mend. */
const LOOK_BACK_CHARS = 64_000;

export const isScriptedEntrypoint = (entrypoint: unknown): boolean =>
  /^sdk-(?:cli|py|ts)/.test(String(entrypoint));

function beginTurn(record: JsonObject, turnId: unknown): TurnDraft {
  return newTurn({
    ...CLAUDE_CODE,
    sessionId: String(record.sessionId),
    turnId: asString(turnId),
    cwd: asString(record.cwd) ?? '',
    scripted: isScriptedEntrypoint(record.entrypoint),
    hostVersion: asString(record.version),
  });
}

export function* foldTurns(records: Iterable<JsonObject>, seen: SeenIds): Generator<TurnDraft> {
  const [queue, rewinds] = [new PromptQueue(), new Rewinds()];
  /** Older versions put titles first, those of other sessions too, each with the record that it is about. */
  const titles = new Map<unknown, unknown>();
  let turn: TurnDraft | undefined;
  let isCopy = false;
  let hasCopies = false;
  let promptId: unknown;
  let messageId: unknown;
  let time: unknown;

  for (const record of records) {
    if (record.isSidechain) continue;
    const { type, subtype, uuid } = record;
    const message = asRecord(record.message);
    time = record.timestamp ?? time;
    if (type === 'user' && asString(record.sessionId)) {
      const blocks = blocksOf(message.content);
      const text = textOf(blocks);
      const isResult = blocks.some((block) => block.type === 'tool_result');
      const isFollowing = isResult || record.isMeta || text.startsWith('[Request interrupted');
      const isAside = isFollowing || record.isCompactSummary;
      const name = record.turnPromptId ?? record.promptId;
      const lastName = record.turnPromptId ? turn?.context.turnId : promptId;
      const isRenamed = name !== undefined && (name !== lastName || (isCopy && !isAside));
      const isUnnamed =
        !isAside && (!record.promptId || (turn?.reply && !record.turnPromptId && promptIn(text).text));
      if (isRenamed || isUnnamed || (!turn && !isFollowing)) {
        // A fork stamps the records that it copies with its own `promptId`. Transcripts older than both have `uuid`.
        turn = beginTurn(record, isRenamed ? name : uuid);
        turn.undone = rewinds.begin(turn, isAside ? {} : record);
        promptId = record.promptId;
        // Without `turnPromptId`, only its `uuid` shows that a turn is a fork's copy.
        isCopy = !record.turnPromptId && seen.has(String(uuid));
        hasCopies ||= isCopy || (record.turnPromptId ?? promptId) !== promptId;
        if (!isCopy) yield turn;
      }
      if (typeof uuid === 'string' && !record.turnPromptId && !isResult) seen.add(uuid);
      if (turn) addUserRecord(turn, record, blocks, text);
    } else if (type === 'queue-operation') {
      queue.follow(record, turn);
    } else if (type === 'summary') {
      titles.set(record.leafUuid, record.summary);
    } else if (turn && type === 'assistant') {
      addAssistantRecord(turn, record, message.id !== undefined && message.id === messageId);
      messageId = message.id;
    } else if (turn && type === 'attachment') {
      addAttachment(turn, record);
    } else if (turn && subtype === 'away_summary') {
      addAside(turn, 'recap', asString(record.content)?.replace('(disable recaps in /config)', ''), time);
    } else if (turn && (subtype === 'stop_hook_summary' || subtype === 'turn_duration')) {
      turn.finished = true;
    }
    rewinds.note(record);
    if (!turn) continue;
    addAside(turn, 'title', record.customTitle ?? record.aiTitle ?? (uuid && titles.get(uuid)), time);
    // Whether the copied turns were private or forgotten is known only where they were first read.
    if (hasCopies) turn.asides = turn.asides.filter((aside) => !looksBack(aside));
  }
}

/** A subagent's records stand among the session's own, or inside `progress` records. */
const isUsers = (line: string) =>
  /"type": ?"(user|progress)"/.exec(line)?.[1] === 'user' && !/"isSidechain": ?true/.test(line);
const isSummary = (line: string) => /"isCompactSummary": ?true/.test(line);
const canOpenTurn = (line: string) =>
  isUsers(line) && !/"tool_result"|"isMeta": ?true|\[Request interrupted/.test(line);
const isPrompt = (line: string) => canOpenTurn(line) && !isSummary(line);
const field = (name: string, line = '') => new RegExp(`"${name}": ?"([^"]+)"`).exec(line)?.[1];

/** The line that the latest turn hangs from. After a rewind it is further back than the turns that were undone. */
function findParent(lines: string[]): number {
  const promptId = field('promptId', lines.findLast(isUsers));
  const start = promptId
    ? lines.findIndex((line) => line.includes(promptId) && isUsers(line))
    : lines.findLastIndex(isPrompt);
  // The first line in sight may be in the middle of the turn.
  if (start === -1 || !(lines[start]?.includes('"turnPromptId"') || lines.slice(0, start).some(isUsers)))
    return -1;
  const parent = field('parentUuid', lines[start]);
  if (!parent) return lines[start]?.includes('"parentUuid"') ? -1 : start;
  return lines.findLastIndex(
    (line, at) =>
      at < start && line.includes(parent) && field('uuid', line.slice(line.lastIndexOf('"uuid"'))) === parent,
  );
}

function findStart(lines: string[]): number {
  let start = findParent(lines);
  for (let chars = 0; start > 0 && chars < LOOK_BACK_CHARS; start--) chars += lines[start - 1]?.length ?? 0;
  if (start === -1) return -1;
  // Where records do not name their turn, only the prompt before a summary says whose it is.
  const first = lines.slice(start).find(canOpenTurn) ?? '';
  const isAdrift = isSummary(first) && !field('promptId', first);
  return isAdrift ? lines.slice(0, start).findLastIndex(isPrompt) : start;
}

/** The latest turn whole, and the end of what came before it. */
export function latestTurns(transcript: unknown): TurnDraft[] {
  const lines = readTail(asString(transcript), findStart).filter(
    (line) => !line.startsWith('{"type":"api-request'),
  );
  return [
    ...foldTurns(
      lines.map((line) => parseObject(line) ?? {}),
      new Set(),
    ),
  ];
}
