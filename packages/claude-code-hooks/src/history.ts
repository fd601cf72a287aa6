import { join } from 'node:path';
import {
  type HistorySource,
  newTurn,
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
import { isScriptedEntrypoint, withoutTaskNotification } from './payloads.js';
import { CLAUDE_CODE } from './traits.js';

export const claudeConfigDir = (env: Env): string => expandHome(env.CLAUDE_CONFIG_DIR || '~/.claude', env);

const MACHINE_TEXT =
  /^(?:<command-name>|<local-command-|<bash-(?:input|stdout|stderr)>|\[Request interrupted)/;
const ADDED_BY_HOST = /^<(system-reminder|ide_\w+)>[\s\S]*<\/\1>\s*$/;
const EDIT_TOOLS = ['Write', 'Edit', 'MultiEdit', 'NotebookEdit'];
const SHELL_TOOLS = ['Bash', 'PowerShell'];

function blocksOf(content: unknown): JsonObject[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : asArray(content).map(asRecord);
}

function textOf(blocks: JsonObject[]): string {
  return blocks
    .flatMap((block) => (block.type === 'text' ? (asString(block.text) ?? []) : []))
    .filter((text) => !ADDED_BY_HOST.test(text))
    .join('\n');
}

const isHuman = ({ origin }: JsonObject) => (asRecord(origin).kind ?? 'human') === 'human';

function typedText(text: string): string {
  if (!text.startsWith('<command-message>'))
    return MACHINE_TEXT.test(text) ? '' : withoutTaskNotification(text);
  // A custom command, which the hook saw as it was typed.
  const tag = (name: string) => new RegExp(`<${name}>([\\s\\S]*)</${name}>`).exec(text)?.[1] ?? '';
  return `${tag('command-name')} ${tag('command-args')}`.trim();
}

function addUserRecord(turn: TurnDraft, record: JsonObject, text: string): void {
  if (text.startsWith('[Request interrupted')) turn.finished = true;
  const typed = record.isMeta || record.isCompactSummary || !isHuman(record) ? '' : typedText(text);
  if (typed) turn.prompts.push({ text: typed, timestamp: asString(record.timestamp) });
}

function addToolCalls({ files, commands }: Required<TurnActivity>, blocks: JsonObject[]): void {
  for (const { type, name, input } of blocks) {
    if (type !== 'tool_use') continue;
    const { file_path, notebook_path, command } = asRecord(input);
    const file = EDIT_TOOLS.includes(String(name)) && asString(file_path ?? notebook_path);
    if (file) files.push(file);
    if (SHELL_TOOLS.includes(String(name)) && typeof command === 'string') commands.push(command);
  }
}

function addAssistantRecord(turn: TurnDraft, record: JsonObject, continuesMessage: boolean): void {
  const message = asRecord(record.message);
  if (record.isApiErrorMessage || message.model === '<synthetic>') {
    turn.finished = true;
    return;
  }
  const blocks = blocksOf(message.content);
  addToolCalls(turn, blocks);
  // One message is a line for each block. Words that lead up to a tool call are not the answer.
  const text = [continuesMessage && turn.reply?.text, textOf(blocks)].filter(Boolean).join('\n');
  const callsTool = message.stop_reason === 'tool_use' || blocks.some((block) => block.type === 'tool_use');
  turn.reply =
    text && !callsTool
      ? { text, timestamp: asString(record.timestamp), branch: asString(record.gitBranch) }
      : undefined;
  turn.finished = Boolean(turn.reply && message.stop_reason);
}

function addQueuedPrompt(turn: TurnDraft, record: JsonObject): void {
  const queued = asRecord(record.attachment);
  if (queued.type !== 'queued_command' || queued.commandMode !== 'prompt' || !isHuman(queued)) return;
  const text = typedText(textOf(blocksOf(queued.prompt)));
  if (text)
    turn.prompts.push({ text, timestamp: asString(record.timestamp), midTurn: turn.prompts.length > 0 });
}

function beginTurn(record: JsonObject): TurnDraft {
  return newTurn({
    ...CLAUDE_CODE,
    sessionId: String(record.sessionId),
    // A fork stamps the records that it copies with its own `promptId`. Transcripts older than both have `uuid`.
    turnId: asString(record.turnPromptId ?? record.promptId ?? record.uuid),
    cwd: asString(record.cwd) ?? '',
    scripted: isScriptedEntrypoint(record.entrypoint),
    hostVersion: asString(record.version),
  });
}

function* foldTurns(records: Iterable<JsonObject>, seen: SeenIds): Generator<TurnDraft> {
  let turn: TurnDraft | undefined;
  let promptId: unknown;
  let messageId: unknown;
  for (const record of records) {
    if (record.isSidechain) continue;
    const message = asRecord(record.message);

    if (record.type === 'user' && asString(record.sessionId)) {
      const blocks = blocksOf(message.content);
      const text = textOf(blocks);
      const isToolResult = blocks.some((block) => block.type === 'tool_result');
      const isAside =
        isToolResult || record.isMeta || record.isCompactSummary || text.startsWith('[Request interrupted');
      if (!isAside || (record.promptId && record.promptId !== promptId)) {
        turn = beginTurn(record);
        promptId = record.promptId;
        // Without `turnPromptId`, only its `uuid` shows that a turn is a fork's copy.
        const uuid = record.turnPromptId ? undefined : asString(record.uuid);
        if (!uuid || !seen.has(uuid)) yield turn;
        if (uuid) seen.add(uuid);
      }
      if (turn && !isToolResult) addUserRecord(turn, record, text);
    } else if (turn && record.type === 'assistant') {
      addAssistantRecord(turn, record, message.id !== undefined && message.id === messageId);
      messageId = message.id;
    } else if (turn && record.type === 'attachment') {
      addQueuedPrompt(turn, record);
    } else if (turn && (record.subtype === 'stop_hook_summary' || record.subtype === 'turn_duration')) {
      turn.finished = true;
    }
  }
}

/** The files edited and commands run in the turn that has just ended. */
export function claudeTurnActivity(
  transcript: string | undefined,
  promptId: string | undefined,
): TurnActivity {
  const isPrompt = (line: string) => /"type": ?"user"/.test(line) && !line.includes('"tool_result"');
  const isOfTurn = (line: string) => (promptId ? line.includes(JSON.stringify(promptId)) : isPrompt(line));
  // The turn begins at the record that names it or, in older versions, after the last one with another turn's id.
  const isStart = (line: string) =>
    line.includes('"promptId":') && (line.includes('"turnPromptId":') || !isOfTurn(line));
  const tail = readTail(transcript, (lines) => lines.findLastIndex(promptId ? isStart : isPrompt));
  const start = tail.findIndex(isOfTurn);

  const activity = { files: [], commands: [] };
  for (const line of start === -1 ? [] : tail.slice(start)) {
    const record = line.includes('"tool_use"') ? parseObject(line) : undefined;
    if (record?.type === 'assistant' && !record.isSidechain)
      addToolCalls(activity, blocksOf(asRecord(record.message).content));
  }
  return activity;
}

export const claudeCodeHistory: HistorySource = {
  name: 'claude-code',
  roots: (env) => [join(claudeConfigDir(env), 'projects')],
  isTranscript: (path) => path.endsWith('.jsonl') && !/[\\/]subagents[\\/]/.test(path),
  recognises: (record) => typeof record.sessionId === 'string' && typeof record.type === 'string',
  read: (path, options) => turnEvents(foldTurns(readJsonLines(path, options), options.seen), options),
};
