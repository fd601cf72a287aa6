import { basename, join, resolve } from 'node:path';
import {
  fileChunks,
  type HistorySource,
  isWithin,
  newTurn,
  patchedFiles,
  type ReadOptions,
  readHead,
  readJsonLines,
  readTail,
  type SeenIds,
  type TurnDraft,
  turnEvents,
} from '@hive-mind/harvest';
import {
  asArray,
  asRecord,
  asString,
  type Env,
  expandHome,
  type JsonObject,
  parseObject,
  type TurnActivity,
} from '@hive-mind/shim-core/internal';
import { Decompress } from 'fzstd';
import { CODEX } from './traits.js';

export const codexHome = (env: Env): string => expandHome(env.CODEX_HOME || '~/.codex', env);

const SHELL_TOOLS = ['exec_command', 'shell', 'shell_command'];
/** In the oldest rollouts, what Codex itself sends under the user's role. */
const ADDED_BY_HOST = /^\s*(?:<(?:environment_context|user_instructions)>|# AGENTS\.md instructions)/;

const textOf = (content: unknown) =>
  asArray(content)
    .flatMap((part) => asString(asRecord(part).text) ?? [])
    .join('\n');

/** `["bash", "-lc", "ls"]` as it was meant. */
function commandLine(command: unknown): string {
  const words = [command].flat().map(String);
  return words.length === 3 && /^-(?:l?c|Command)$/.test(words[1] ?? '') ? (words[2] ?? '') : words.join(' ');
}

/** New rollouts have items for what was done. Old ones have only the model's calls. */
function addActivity({ files, commands }: Required<TurnActivity>, cwd: string, item: JsonObject): void {
  const edited = (paths: string[]) => files.push(...paths.map((path) => (cwd ? resolve(cwd, path) : path)));
  if (item.type === 'FileChange') edited(Object.keys(asRecord(item.changes)));
  else if (item.type === 'CommandExecution') commands.push(commandLine(item.command));
  else if (item.name === 'apply_patch') edited(patchedFiles(String(item.input)));
  else if (item.type === 'function_call' && SHELL_TOOLS.includes(String(item.name))) {
    const { cmd, command = cmd } = parseObject(String(item.arguments)) ?? {};
    const line = command === undefined ? '' : commandLine(command);
    if (line.startsWith('apply_patch')) edited(patchedFiles(line));
    else if (line) commands.push(line);
  }
}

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

function* foldTurns(records: Iterable<JsonObject>, seen: SeenIds): Generator<TurnDraft> {
  let session: TurnDraft['context'] | undefined;
  let branch: string | undefined;
  let turn: TurnDraft | undefined;
  for (const record of records) {
    const payload = asRecord(record.payload ?? record);
    if (!session) {
      const sessionId = asString(payload.id);
      if (payload.thread_source === 'subagent' || 'subagent' in asRecord(payload.source)) return;
      const cwd = asString(payload.cwd) ?? '';
      const [hostVersion, timestamp] = [asString(payload.cli_version), asString(payload.timestamp)];
      if (sessionId)
        session = {
          ...CODEX,
          sessionId,
          cwd,
          remote: asString(asRecord(payload.git).repository_url),
          hostVersion,
          timestamp,
          scripted: payload.source === 'exec',
        };
      branch = asString(asRecord(payload.git).branch);
      continue;
    }

    const item = itemOf(record);
    const message = messageOf(record, item);
    if (record.type === 'turn_context' && payload.cwd && payload.cwd !== session.cwd) {
      const cwd = String(payload.cwd);
      // The remote is that of the folder where the session began.
      session = { ...session, cwd, remote: isWithin(session.cwd, cwd) ? session.remote : undefined };
    }
    if (record.type === 'message') session.cwd ||= /<cwd>(.+?)<\/cwd>/.exec(textOf(item.content))?.[1] ?? '';

    // A turn's end can be written after the next has begun.
    const isEnd = payload.type === 'task_complete' || payload.type === 'turn_aborted';
    const opens =
      payload.type === 'task_started' || record.type === 'turn_context' || message?.role === 'user';
    const turnId = opens ? asString(payload.turn_id) : undefined;
    if (turnId ? turnId !== turn?.context.turnId : message?.role === 'user' && !turn?.context.turnId) {
      turn = newTurn({ ...session, turnId });
      // An older fork copies its parent's turns.
      if (!turnId || !seen.has(turnId)) yield turn;
      if (turnId) seen.add(turnId);
    }
    if (!turn) continue;

    const timestamp = asString(record.timestamp) ?? session.timestamp;
    if (turn.prompts.length === 0) turn.context.cwd = session.cwd;
    if (message?.role === 'user')
      turn.prompts.push({ text: message.text, timestamp, midTurn: turn.prompts.length > 0 });
    if (message?.role === 'assistant') turn.reply = { text: message.text, timestamp, branch };
    if (message)
      turn.finished = message.role === 'assistant' && (item.phase === 'final_answer' || !turn.context.turnId);
    if (isEnd && (payload.turn_id ?? turn.context.turnId) === turn.context.turnId) turn.finished = true;
    addActivity(turn, session.cwd, item);
  }
}

/** The files edited and commands run in the turn that has just ended. */
export function codexTurnActivity(
  rollout: string | undefined,
  turnId: string | undefined,
  cwd: string,
): TurnActivity {
  const isStart = (line: string) => line.includes('"task_started"');
  const tail = readTail(rollout, (lines) => lines.findLastIndex(isStart));
  const activity = { files: [], commands: [] };
  const isAnotherTurn = isStart(tail[0] ?? '') && !tail[0]?.includes(turnId ?? '');
  for (const line of isAnotherTurn ? [] : tail) {
    if (!line.includes('_call_output"')) addActivity(activity, cwd, itemOf(parseObject(line) ?? {}));
  }
  return activity;
}

/** Only the rollout's first line tells `codex exec` from the terminal UI. */
export const isCodexExec = (rollout: string | undefined): boolean =>
  readHead(rollout, 4096).includes('"source":"exec"');

function* decompressed(chunks: Iterable<Buffer>): Generator<Buffer> {
  const ready: Buffer[] = [];
  const stream = new Decompress((data) => ready.push(Buffer.from(data)));
  for (const chunk of chunks) {
    stream.push(chunk);
    yield* ready.splice(0);
  }
  stream.push(new Uint8Array(), true);
  yield* ready;
}

function readRollout(path: string, options: ReadOptions): Iterable<JsonObject> {
  const chunks = fileChunks(path, options);
  return readJsonLines(path, options, path.endsWith('.zst') ? decompressed(chunks) : chunks);
}

export const codexHistory: HistorySource = {
  name: 'codex',
  roots: (env) => ['sessions', 'archived_sessions'].map((dir) => join(codexHome(env), dir)),
  isTranscript: (path) => /\.jsonl(?:\.zst)?$/.test(path),
  isOpaque: (path) => /^rollout-.*\.zst$/.test(basename(path)),
  recognises: (record) => record.type === 'session_meta' || record.record_type === 'state',
  read: (path, options) => turnEvents(foldTurns(readRollout(path, options), options.seen), options),
};
