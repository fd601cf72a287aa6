// OpenCode's messages have one shape in its API, which the plugin reads, and in its database.

import { newTurn, patchedFiles, type TurnDraft } from '@hive-mind/harvest';
import { asArray, asRecord, asString, type JsonObject } from '@hive-mind/shim-core/internal';

const EDIT_TOOLS = ['write', 'edit', 'multiedit'];

/** Synthetic parts are the host's, or a plugin's. */
export function opencodeText(parts: unknown): string {
  const spoken = asArray(parts)
    .map(asRecord)
    .filter((part) => part.type === 'text' && !part.synthetic && !part.ignored);
  return spoken.flatMap((part) => asString(part.text) ?? []).join('\n');
}

/** `opencode run` wraps an argument that has spaces in double quotes. */
export function opencodePrompt(parts: unknown): string {
  const text = opencodeText(parts).trim();
  return /^"(?:[^"]|(?<=\\)")*"$/.test(text) ? text.slice(1, -1).replaceAll('\\"', '"') : text;
}

function timeOf({ time }: JsonObject): string | undefined {
  const { created, completed = created } = asRecord(time);
  return typeof completed === 'number' ? new Date(completed).toISOString() : undefined;
}

/** The files that a call of one of its tools edits. */
export function opencodeEditedFiles(tool: unknown, input: unknown): string[] {
  const { filePath, patchText } = asRecord(input);
  if (typeof patchText === 'string') return patchedFiles(patchText);
  return EDIT_TOOLS.includes(String(tool)) && typeof filePath === 'string' ? [filePath] : [];
}

function addAssistantMessage(turn: TurnDraft, info: JsonObject, parts: unknown): void {
  for (const { tool, state } of asArray(parts).map(asRecord)) {
    const { status, input } = asRecord(state);
    const { command } = asRecord(input);
    if (status !== 'completed') continue;
    turn.files.push(...opencodeEditedFiles(tool, input));
    if (tool === 'bash' && typeof command === 'string') turn.commands.push(command);
  }
  const isAnswer = !info.error && info.finish !== undefined && info.finish !== 'tool-calls';
  const text = isAnswer ? opencodeText(parts) : '';
  if (text) turn.reply = { text, timestamp: timeOf(info) };
  turn.finished = isAnswer || Boolean(info.error);
}

/** A session's `{ info, parts }` as turns, each named by its prompt's message id. */
export function opencodeTurns(messages: unknown, context: TurnDraft['context']): TurnDraft[] {
  const turns = new Map<unknown, TurnDraft>();
  for (const message of asArray(messages).map(asRecord)) {
    const info = asRecord(message.info);
    const text = info.role === 'user' ? opencodePrompt(message.parts) : '';
    if (text)
      turns.set(info.id, {
        ...newTurn({ ...context, turnId: asString(info.id) }),
        prompts: [{ text, timestamp: timeOf(info) }],
      });
    // After a compaction the work goes on under a prompt of the host's own, so it belongs to the last real one.
    const turn = turns.get(info.parentID) ?? [...turns.values()].at(-1);
    if (turn && info.role === 'assistant' && !info.summary) addAssistantMessage(turn, info, message.parts);
  }
  return [...turns.values()];
}
