// What each record of a transcript adds to its turn.

import { answerTo, endCommand, type Step, type TurnDraft } from '@hive-mind/harvest';
import {
  type AsideKind,
  asArray,
  asRecord,
  asString,
  type JsonObject,
  type Opening,
} from '@hive-mind/shim-core/internal';
import { isFromAnotherAgent, planIn, realReply, typedWords, withoutAdditions } from './typed-words.js';

const EDIT_TOOLS = ['Write', 'Edit', 'MultiEdit', 'NotebookEdit'];
const SHELL_TOOLS = ['Bash', 'PowerShell'];
/** Of the built-in commands, these take a task. The others only steer the program. */
const TASK_COMMAND = /^\/(?:plan|goal) (?!(?:open|clear|stop|off)$)/;
const REFUSED =
  /^(?:The user doesn't want to|Permission for this tool use was denied)[\s\S]*?the user said:\n([\s\S]*)/;
const ADVICE_AFTER_REFUSAL = /\s*Note: The user's next message may contain[\s\S]*/;
const TASK_NOTICE = /^(?:<task-notification>|\{"task_id":)/;
const EXIT_CODE = /^(?:Error: )?Exit code -?\d+\s*/;

export function blocksOf(content: unknown): JsonObject[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : asArray(content).map(asRecord);
}

const textsOf = (content: unknown) =>
  blocksOf(content).flatMap((block) => (block.type === 'text' ? (asString(block.text) ?? []) : []));

export const textOf = (content: unknown): string =>
  textsOf(content).map(withoutAdditions).filter(Boolean).join('\n');

const isHuman = ({ origin }: JsonObject) => (asRecord(origin).kind ?? 'human') === 'human';

/** A command is recorded as tags, and a hook sees it as it was typed. */
export function promptIn(text: string): Opening {
  if (!/^<command-(?:name|message)>/.test(text)) return { text: typedWords(text) };
  const tag = (name: string) => new RegExp(`<${name}>([\\s\\S]*)</${name}>`).exec(text)?.[1] ?? '';
  const typed = `${tag('command-name')} ${tag('command-args')}`.trim();
  if (TASK_COMMAND.test(typed)) return { text: typed, isUnhooked: true };
  return { text: text.startsWith('<command-message>') ? typed : '' };
}

/** Words that reached a running turn. A host may record them in two ways. */
export function addMidTurn({ prompts }: TurnDraft, said: string, timestamp: unknown): void {
  const { text } = promptIn(said);
  if (text && !prompts.some((prompt) => prompt.text === text))
    prompts.push({ text, timestamp: asString(timestamp), midTurn: true });
}

export function addAside({ asides }: TurnDraft, kind: AsideKind, text: unknown, timestamp: unknown): void {
  const isNew = typeof text === 'string' && !asides.some((aside) => aside.text === text.trim());
  if (isNew) asides.push({ kind, text: text.trim(), timestamp: asString(timestamp) });
}

function summaryIn(text: string): string {
  const [body = ''] = text.split(
    /\n+(?:If you need specific details from before|(?:Please c|C)ontinue the conversation from)/,
  );
  return withoutAdditions(body.replace(/^This session is being continued.*/, '')).replace(
    /^(?:[\s\S]*?\n)?Summary:\n/,
    '',
  );
}

function addAnswers({ asides }: TurnDraft, { answers, annotations }: JsonObject, timestamp?: string): void {
  for (const [question, chosen] of Object.entries(asRecord(answers))) {
    const said = [chosen, asRecord(asRecord(annotations)[question]).notes]
      .flat()
      .map((part) => asString(part)?.trim());
    const answer = [...new Set(said)].filter(Boolean).join('\n');
    if (answer) asides.push(answerTo(question, answer, timestamp));
  }
}

function addToolResult(turn: TurnDraft, record: JsonObject, block: JsonObject): void {
  const timestamp = asString(record.timestamp);
  const step = turn.steps.findLast(({ id }) => id === block.tool_use_id);
  const output = textsOf(block.content).join('\n');
  if (!block.is_error) {
    const result = asRecord(record.toolUseResult);
    if (step?.command && !result.backgroundTaskId && !result.interrupted)
      endCommand(step, true, output, timestamp);
    if (result.questions) addAnswers(turn, result, timestamp);
    if (output.startsWith('User has approved'))
      addAside(turn, 'plan', result.plan ?? output.split(/## Approved Plan.*\n/)[1], timestamp);
  } else if (step?.command && EXIT_CODE.test(output)) {
    endCommand(step, false, output.replace(EXIT_CODE, ''), timestamp);
  } else {
    if (step) step.didNotHappen = true;
    const words =
      asString(record.userFeedback) ?? REFUSED.exec(output)?.[1]?.replace(ADVICE_AFTER_REFUSAL, '');
    // That one is the host's own wording, for a button that asks for no words.
    if (!words?.startsWith('The user wants to clarify these questions.'))
      addAside(turn, 'refusal', words, timestamp);
  }
}

export function addUserRecord(turn: TurnDraft, record: JsonObject, blocks: JsonObject[], text: string): void {
  const timestamp = asString(record.timestamp);
  const results = blocks.filter(({ type }) => type === 'tool_result');
  for (const block of results) addToolResult(turn, record, block);
  if (text.startsWith('[Request interrupted')) turn.finished = true;
  const approved = turn.prompts.length === 0 && planIn(text, 'planContent' in record);
  if (record.isCompactSummary && !approved) {
    addAside(turn, 'summary', summaryIn(text), timestamp);
  } else if (approved) {
    turn.prompts.push({ text: approved.plan, timestamp, isPlan: true, isUnhooked: true });
    addMidTurn(turn, approved.feedback ?? '', timestamp);
  } else if (isFromAnotherAgent(text)) {
    turn.isNotTyped ||= turn.prompts.length === 0;
  } else if (!record.isMeta && isHuman(record)) {
    const prompt = promptIn(text);
    if (results.length > 0 || turn.prompts.length > 0) addMidTurn(turn, text, timestamp);
    else if (prompt.text) Object.assign(turn, { isNotTyped: false }).prompts.push({ ...prompt, timestamp });
  }
}

function stepOf({ id, name, input }: JsonObject): Step[] {
  const { file_path, notebook_path, command } = asRecord(input);
  const file = EDIT_TOOLS.includes(String(name)) && asString(file_path ?? notebook_path);
  if (file) return [{ id: String(id), files: [file] }];
  return SHELL_TOOLS.includes(String(name)) && typeof command === 'string'
    ? [{ id: String(id), command }]
    : [];
}

export function addAssistantRecord(turn: TurnDraft, record: JsonObject, continuesMessage: boolean): void {
  const message = asRecord(record.message);
  if (record.isApiErrorMessage || message.model === '<synthetic>') {
    turn.finished = true;
    return;
  }
  const calls = blocksOf(message.content).filter(({ type }) => type === 'tool_use');
  turn.steps.push(...calls.flatMap(stepOf));
  // One message is a line for each block. Words that lead up to a tool call are not the answer.
  const text = [continuesMessage && turn.reply?.text, ...textsOf(message.content).map(realReply)]
    .filter(Boolean)
    .join('\n');
  const callsTool = message.stop_reason === 'tool_use' || calls.length > 0;
  turn.reply =
    text && !callsTool
      ? { text, timestamp: asString(record.timestamp), branch: asString(record.gitBranch) }
      : undefined;
  turn.finished = Boolean(turn.reply && message.stop_reason);
}

export function addAttachment(turn: TurnDraft, { attachment, timestamp }: JsonObject): void {
  const queued = asRecord(attachment);
  if (queued.type === 'queued_command' && queued.commandMode === 'prompt' && isHuman(queued))
    addMidTurn(turn, textOf(queued.prompt), timestamp);
}

/** Older versions record a prompt that was queued in mid-turn only as it enters and leaves the queue. */
export class PromptQueue {
  private waiting: { text: string; timestamp: unknown }[] = [];

  follow({ operation, content, timestamp }: JsonObject, turn: TurnDraft | undefined): void {
    const text = textOf(content);
    // A background task's notice waits behind what the user types, and is not always seen to leave.
    if (TASK_NOTICE.test(text)) return;
    if (operation === 'enqueue') this.waiting.push({ text, timestamp });
    if (operation === 'popAll') this.waiting = [];
    if (operation !== 'remove' && operation !== 'dequeue') return;
    const [left] = this.waiting.splice(
      Math.max(
        0,
        this.waiting.findIndex((entry) => entry.text === text),
      ),
      1,
    );
    // What is dequeued opens a turn of its own. A command is never handed to a running one.
    if (left && turn && operation === 'remove' && !/^\/[\w:-]+$/.test(left.text))
      addMidTurn(turn, left.text, left.timestamp);
  }
}
