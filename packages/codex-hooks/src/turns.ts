import { newTurn, readHead, readTail, type SeenIds, type TurnDraft } from '@hive-mind/harvest';
import {
  asArray,
  asRecord,
  asString,
  isWithin,
  type JsonObject,
  parseObject,
  shortHash,
} from '@hive-mind/shim-core/internal';
import { Calls } from './calls.js';
import { abandonedLines } from './rewinds.js';
import { CODEX } from './traits.js';
import { promptIn, withoutDirectives } from './typed-words.js';

/** In the oldest rollouts, what Codex itself sends under the user's role. */
const ADDED_BY_HOST = /^\s*(?:<(?:environment_context|user_instructions)>|# AGENTS\.md instructions)/;

const textOf = (content: unknown) =>
  asArray(content)
    .flatMap((part) => asString(asRecord(part).text) ?? [])
    .join('\n');

/** What a line says or does, whichever format it is in. */
function itemOf(record: JsonObject): JsonObject {
  const payload = asRecord(record.payload ?? record);
  return payload.type === 'item_completed' ? asRecord(payload.item) : payload;
}

function messageOf(
  record: JsonObject,
  item: JsonObject,
): { role: 'user' | 'assistant'; text: string } | undefined {
  if (item.type === 'UserMessage' || item.type === 'user_message')
    return { role: 'user', text: asString(item.message) ?? textOf(item.content) };
  if (item.type === 'AgentMessage' || item.type === 'agent_message') {
    return item.phase === 'commentary'
      ? undefined
      : { role: 'assistant', text: asString(item.message) ?? textOf(item.content) };
  }
  // Wherever lines have a payload, these only repeat the conversation.
  if (record.type !== 'message' || (item.role !== 'user' && item.role !== 'assistant')) return undefined;
  const text = textOf(item.content);
  return ADDED_BY_HOST.test(text) ? undefined : { role: item.role, text };
}

/** What the UI sends for the user who approves a plan. */
const APPROVAL = 'Implement the plan.';
const SUMMARY_OPENING = /^Another language model started to solve.*\n/;
const LOOK_BACK_CHARS = 64_000;

type Context = TurnDraft['context'];

function contextOf(meta: JsonObject): Context {
  return {
    ...CODEX,
    sessionId: String(meta.id),
    cwd: asString(meta.cwd) ?? '',
    remote: asString(asRecord(meta.git).repository_url),
    hostVersion: asString(meta.cli_version),
    timestamp: asString(meta.timestamp),
    scripted: meta.source === 'exec',
  };
}

function abandonedTurns(path: string, meta: JsonObject): TurnDraft[] {
  return abandonedLines(path, meta)
    .filter(isTurnStart)
    .map((line) =>
      newTurn({ ...contextOf(meta), turnId: asString(itemOf(parseObject(line) ?? {}).turn_id) }),
    );
}

export function* foldTurns(path: string, records: Iterable<JsonObject>, seen: SeenIds): Generator<TurnDraft> {
  let session: Context | undefined;
  let branch: string | undefined;
  let turn: TurnDraft | undefined;
  let calls: Calls | undefined;
  let proposedPlan: string | undefined;
  let goal: unknown;
  /** A fork holds another session's turns, and whether those were private or forgotten is not known here. */
  let isFork = false;
  const standing: TurnDraft[] = [];

  for (const record of records) {
    const payload = asRecord(record.payload ?? record);
    if (!session) {
      if (payload.thread_source === 'subagent' || 'subagent' in asRecord(payload.source)) return;
      if (!asString(payload.id)) continue;
      session = contextOf(payload);
      branch = asString(asRecord(payload.git).branch);
      isFork = Boolean(payload.forked_from_id);
      const undone = abandonedTurns(path, payload);
      if (undone.length > 0) yield { ...newTurn(session), undone };
      continue;
    }

    const item = itemOf(record);
    const message = messageOf(record, item);
    const timestamp = asString(record.timestamp) ?? session.timestamp;
    if (record.type === 'turn_context' && payload.cwd && payload.cwd !== session.cwd) {
      const cwd = String(payload.cwd);
      // The remote is that of the folder where the session began.
      session = { ...session, cwd, remote: isWithin(session.cwd, cwd) ? session.remote : undefined };
    }
    if (record.type === 'message') session.cwd ||= /<cwd>(.+?)<\/cwd>/.exec(textOf(item.content))?.[1] ?? '';

    const { objective, createdAt } = asRecord(payload.goal);
    if (payload.type === 'thread_goal_updated' && objective !== goal) {
      goal = objective;
      // No hook and no message has the task of `/goal`. It is reported again at each step, until it is met.
      const isTyped = !calls?.hasSetGoal && !payload.turnId;
      const prompts = [{ text: `/goal ${objective}`, timestamp, isUnhooked: true }];
      if (isTyped && turn?.finished === false)
        turn.asides.push({ kind: 'prompt', text: `/goal ${objective}`, timestamp });
      else if (isTyped)
        yield {
          ...newTurn({ ...session, turnId: `goal ${createdAt} ${shortHash(String(objective))}` }),
          prompts,
          finished: true,
        };
    }
    if (payload.type === 'thread_rolled_back') {
      const undone = standing.splice(Math.max(0, standing.length - Number(payload.num_turns)));
      yield { ...newTurn(session), undone };
    }

    const opens =
      payload.type === 'task_started' || record.type === 'turn_context' || message?.role === 'user';
    const turnId = opens ? asString(payload.turn_id) : undefined;
    if (turnId ? turnId !== turn?.context.turnId : message?.role === 'user' && !turn?.context.turnId) {
      turn = newTurn({ ...session, turnId });
      calls = new Calls(turn);
      // An older fork copies its parent's turns.
      if (turnId && seen.has(turnId)) isFork = true;
      else yield turn;
      if (turnId) seen.add(turnId);
    }
    if (!turn) continue;

    const { prompts, asides, context } = turn;
    if (prompts.length === 0) context.cwd = session.cwd;
    if (message?.role === 'user') {
      if (prompts.length === 0) standing.push(turn);
      if (proposedPlan && message.text === APPROVAL)
        asides.push({ kind: 'plan', text: proposedPlan, timestamp });
      proposedPlan = undefined;
      prompts.push({ ...promptIn(message.text), timestamp, midTurn: prompts.length > 0 });
    }
    if (message?.role === 'assistant')
      turn.reply = { text: withoutDirectives(message.text), timestamp, branch };
    if (message)
      turn.finished = message.role === 'assistant' && (item.phase === 'final_answer' || !context.turnId);
    // A turn's end can be written after the next has begun.
    const isEnd = payload.type === 'task_complete' || payload.type === 'turn_aborted';
    if (isEnd && (payload.turn_id ?? context.turnId) === context.turnId) turn.finished = true;
    if (item.type === 'Plan') proposedPlan = asString(item.text);
    if (record.type === 'compacted' && !isFork)
      asides.push({
        kind: 'summary',
        text: (asString(payload.message) ?? '').replace(SUMMARY_OPENING, ''),
        timestamp,
      });
    if (payload.type === 'thread_name_updated' && !isFork)
      asides.push({ kind: 'title', text: asString(payload.thread_name) ?? '', timestamp });
    calls?.add(item, session.cwd, timestamp);
  }
}

const isTurnStart = (line: string) => line.includes('"task_started"');

/** Where the latest turn begins, or the one before it if that is near. Those that were rolled back since are read too. */
function findStart(lines: string[]): number {
  let turns = 2;
  let chars = 0;
  let start = -1;
  for (let at = lines.length - 1; at >= 0; at--) {
    const line = lines[at] as string;
    const rolledBack = line.includes('"thread_rolled_back"')
      ? Number(itemOf(parseObject(line) ?? {}).num_turns)
      : 0;
    if (rolledBack) [turns, start] = [Math.max(2, turns) + rolledBack - 1, -1];
    if (start !== -1) chars += line.length;
    if (chars > LOOK_BACK_CHARS) return start;
    if (!isTurnStart(line)) continue;
    if (--turns === 0) return at;
    if (turns === 1) start = at;
  }
  return -1;
}

/** The latest turn whole, and what came just before it. */
export function latestTurns({ transcript_path, session_id, cwd }: JsonObject): TurnDraft[] {
  const path = asString(transcript_path);
  const lines = readTail(path, findStart).filter(
    (line) => !/^.{0,120}"type":"(?:reasoning|token_count|world_state)"/.test(line),
  );
  const records = lines.map((line) => parseObject(line) ?? {});
  const meta = { payload: { id: session_id, cwd, source: isCodexExec(path) && 'exec' } };
  // Only the first record says what was rewound.
  return records[0]?.type === 'session_meta'
    ? [...foldTurns(path ?? '', records, new Set())]
    : [...foldTurns('', [meta, ...records], new Set())];
}

/** Only the rollout's first line tells `codex exec` from the terminal UI. */
export const isCodexExec = (rollout: string | undefined): boolean =>
  readHead(rollout, 4096).includes('"source":"exec"');
