import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import {
  type HistorySource,
  newTurn,
  type ReadOptions,
  readJsonLines,
  readTail,
  type TurnDraft,
  turnEvents,
} from '@hive-mind/harvest';
import { decode } from '@hive-mind/kit';
import {
  asArray,
  asRecord,
  asString,
  type Env,
  homeDir,
  type JsonObject,
  parseObject,
  type ReplyEvent,
  readIfExists,
} from '@hive-mind/shim-core/internal';
import { checkpointIn, geminiTypedText, isAddedByHost, livedMessages, promptOf, textOf } from './messages.js';
import { GEMINI } from './traits.js';

export const geminiDir = (env: Env): string => join(env.GEMINI_CLI_HOME || homeDir(env), '.gemini');

const EDIT_TOOLS = ['write_file', 'replace'];

function addModelMessage(turn: TurnDraft, { content, toolCalls, timestamp }: JsonObject): void {
  const calls = asArray(toolCalls).map(asRecord);
  for (const { name, args, status } of calls) {
    const { file_path, command } = asRecord(args);
    // A call that was never approved stays `scheduled`.
    if (status !== 'success') continue;
    if (EDIT_TOOLS.includes(String(name)) && typeof file_path === 'string')
      turn.files.push(resolve(turn.context.cwd, file_path));
    if (name === 'run_shell_command' && typeof command === 'string') turn.commands.push(command);
  }
  const text = calls.length === 0 && asString(content);
  turn.reply = text ? { text, timestamp: asString(timestamp) } : undefined;
  turn.finished = Boolean(text);
}

function foldTurns(messages: JsonObject[], context: TurnDraft['context']): TurnDraft[] {
  let turn = newTurn(context);
  const turns = [turn];
  let displayed = '';
  for (const message of messages) {
    // A model message in parts is one that Gemini CLI made up, such as a note of an interruption.
    if (message.type === 'gemini' && typeof message.content === 'string') addModelMessage(turn, message);
    const text = promptOf(message);
    if (!text || isAddedByHost(text)) continue;

    // When another hook makes the model go on, its reason is recorded as a prompt that displays as the last one.
    const display = geminiTypedText(textOf(message.displayContent)) || text;
    if (display === displayed && text !== display && text !== turn.prompts[0]?.text) continue;
    displayed = display;
    turn = newTurn(context);
    turn.prompts.push({ text, timestamp: asString(message.timestamp) });
    turns.push(turn);
  }
  return turns;
}

/** The turn that has just ended. `AfterAgent` repeats parts of a streamed reply, and says nothing of compression. */
export function geminiLastTurn(
  transcript: string | undefined,
  cwd: string,
): Pick<ReplyEvent, 'text' | 'files' | 'commands' | 'compactedAt'> {
  const tail = readTail(transcript, (lines) => {
    const prompt = lines.findLastIndex(
      (line) => line.includes('"type":"user"') && !line.includes('"functionResponse"'),
    );
    return lines
      .slice(0, Math.max(0, prompt))
      .findLastIndex((line) => line.includes('"type":"gemini","content":"'));
  });
  // The older turns in a checkpoint would pass for new ones here.
  const records = tail.map((line) => parseObject(line) ?? {}).filter((record) => !checkpointIn(record));
  const snapshot = records.findLast(
    ({ type, content }) => type === 'user' && textOf(content).includes('<state_snapshot>'),
  );
  const turn = foldTurns(livedMessages(records), { ...GEMINI, sessionId: '', cwd }).at(-1);
  return {
    text: turn?.reply?.text ?? '',
    files: turn?.files,
    commands: turn?.commands,
    compactedAt: asString(snapshot?.timestamp),
  };
}

/** A project's folder in `tmp` says which it is. Older ones are named by a hash of it, which only a list can undo. */
function folderOf(transcript: string, projectHash: unknown): string {
  const projectDir = dirname(dirname(transcript));
  const known = Object.keys(
    asRecord(parseObject(readIfExists(join(projectDir, '..', '..', 'projects.json')) ?? '')?.projects),
  );
  return (
    readIfExists(join(projectDir, '.project_root'))?.trim() ??
    known.find((folder) => createHash('sha256').update(folder).digest('hex') === projectHash) ??
    ''
  );
}

function* readTurns(path: string, options: ReadOptions): Generator<TurnDraft> {
  let header: JsonObject | undefined;
  function* records(): Generator<JsonObject> {
    if (path.endsWith('.json')) {
      header = parseObject(decode(path, readFileSync(path)));
      if (!header) options.onBadLine?.(`${path} is not a JSON object.`);
      return yield* asArray(header?.messages).map(asRecord);
    }
    for (const record of readJsonLines(path, options)) {
      header ??= record.sessionId ? record : undefined;
      yield record;
    }
  }
  const messages = livedMessages(records());
  const sessionId = asString(header?.sessionId);
  if (!sessionId || header?.kind === 'subagent') return;
  yield* foldTurns(messages, { ...GEMINI, sessionId, cwd: folderOf(path, header?.projectHash) });
}

export const geminiHistory: HistorySource = {
  name: 'gemini',
  roots: (env) => [join(geminiDir(env), 'tmp')],
  isTranscript: (path) => basename(dirname(path)) === 'chats' && /\.jsonl?$/.test(path),
  isOpaque: (path) => /^session-.*\.json$/.test(basename(path)),
  recognises: (record) => typeof record.sessionId === 'string' && typeof record.projectHash === 'string',
  read: (path, options) => turnEvents(readTurns(path, options), options),
};
