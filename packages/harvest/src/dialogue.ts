// Makes turns of a history that is a plain run of prompts, messages of the model, and the results of its calls.
import { resolve } from 'node:path';
import { type Action, asArray, asRecord, asString, type JsonObject } from '@hive-mind/shim-core/internal';
import type { ReadOptions } from './history-source.js';
import { readJsonLines } from './json-lines.js';
import { endCommand } from './steps.js';
import { endOfTurn, newTurn, type TurnDraft, turnEvents } from './turn-draft.js';

interface Asked {
  prompt: string;
  /** Unless its host says, it is so when it comes straight after a call's result. */
  midTurn?: boolean;
}

/** A message that makes no call is the answer. */
interface Said {
  said: string;
  calls: (Action & { id: unknown })[];
}

interface Ended {
  resultOf: unknown;
  /** A call that never ran has none. */
  hasPassed?: boolean;
  output: string;
}

/** What one record of such a history means. */
export type DialogueEntry = (Asked | Said | Ended) & { timestamp?: string };

/** The words of a message that is text, or a list of parts of which some are. */
export const textIn = (content: unknown): string =>
  asString(content) ??
  asArray(content)
    .map(asRecord)
    .flatMap(({ text, thought }) => (thought ? [] : (asString(text) ?? [])))
    .join('');

export function turnsOfDialogue(
  entries: Iterable<DialogueEntry | undefined>,
  context: TurnDraft['context'],
): TurnDraft[] {
  const turns: TurnDraft[] = [];
  const absolute = (files: string[] = []) => files.map((file) => resolve(context.cwd, file));
  let isAfterResult = false;
  for (const entry of entries) {
    const turn = turns.at(-1);
    if (!entry) continue;
    const { timestamp } = entry;
    if (!('prompt' in entry)) isAfterResult = 'resultOf' in entry;
    if ('prompt' in entry) {
      const { prompt: text, midTurn = isAfterResult } = entry;
      if (!turn || !midTurn)
        turns.push({ ...newTurn(context), prompts: text.trim() ? [{ text, timestamp }] : [] });
      else if (text.trim()) turn.asides.push({ kind: 'prompt', text, timestamp });
    } else if (turn && 'said' in entry) {
      for (const { id, command, files } of entry.calls)
        if (command || files?.length)
          turn.steps.push({ id: String(id), command, files: absolute(files), didNotHappen: true });
      turn.finished = entry.calls.length === 0 && entry.said !== '';
      turn.reply = turn.finished ? { text: entry.said, timestamp } : undefined;
    } else if ('resultOf' in entry && entry.hasPassed !== undefined) {
      const step = turn?.steps.findLast(({ id }) => id === entry.resultOf);
      if (step) step.didNotHappen = !step.command && !entry.hasPassed;
      if (step?.command) endCommand(step, entry.hasPassed, entry.output, timestamp);
    }
  }
  return turns;
}

/** For the event of the turn that has just ended. */
export const endOfDialogue = (turns: TurnDraft[]) => ({
  ...endOfTurn(turns.slice(-1), undefined),
  opening: turns.at(-1)?.prompts[0],
});

export interface DialogueFormat {
  /** Gives nothing unless the record names the file's session. The first that does is its header. */
  sessionIn(record: JsonObject): TurnDraft['context'] | undefined;
  /** For a host whose forks begin with copies of their parent's records: the time that those are older than. */
  copiesBefore?(header: JsonObject): unknown;
  entryOf(record: JsonObject): DialogueEntry | undefined;
}

/** Reads a file that holds one session, as a record on each line. */
export function readDialogue(
  path: string,
  options: ReadOptions,
  { sessionIn, copiesBefore, entryOf }: DialogueFormat,
) {
  let header: JsonObject | undefined;
  const entries = Array.from(readJsonLines(path, options), (record) => {
    header ??= sessionIn(record) && record;
    const isCopy = String(record.timestamp) < (asString(header && copiesBefore?.(header)) ?? '');
    return isCopy ? undefined : entryOf(record);
  });
  const context = header && sessionIn(header);
  return turnEvents(context ? turnsOfDialogue(entries, context) : [], options);
}
