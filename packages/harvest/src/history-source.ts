import {
  type Env,
  type EventContext,
  isWhollyPrivate,
  type JsonObject,
  type Source,
  type TurnEvent,
} from '@hive-mind/shim-core/internal';
import type { ReadListener } from './json-lines.js';
import type { SeenIds } from './seen-ids.js';

export interface ReadOptions extends ReadListener {
  /** When the file was last written: the date of whatever in it has none. */
  modifiedAt: string;
  /** Nothing has written to it for a long time, so its last turn will never be finished. */
  isIdle: boolean;
  /** For a reader to note what it has met. One set serves all the files of a harvest. */
  seen: SeenIds;
}

/** One host's history on disk. */
export interface HistorySource {
  name: Source;
  /** The folders and files where the host keeps it. */
  roots(env: Env): string[];
  /** Whether a file under those folders is a transcript, going by its path. */
  isTranscript(path: string): boolean;
  isDatabase?(path: string): boolean;
  /** Whether a file is this host's, going by its path, although it cannot be read as JSON Lines. */
  isOpaque?(path: string): boolean;
  /** Whether a record near the start of a file shows that it is this host's. */
  recognises(record: JsonObject): boolean;
  /** The messages of finished turns, in order. */
  read(path: string, options: ReadOptions): Iterable<TurnEvent>;
}

export type Histories = readonly HistorySource[];

export interface TurnDraft {
  context: EventContext & { turnId?: string };
  /** The first opened the turn. Any others were sent while the model was working. */
  prompts: { text: string; timestamp?: string; midTurn?: boolean }[];
  reply?: { text: string; timestamp?: string; branch?: string };
  files: string[];
  commands: string[];
  finished: boolean;
}

export function newTurn(context: TurnDraft['context']): TurnDraft {
  return { context, prompts: [], files: [], commands: [], finished: false };
}

/** `turns` yields each turn as it begins and goes on filling it, so a turn is whole only when the next arrives. */
export function* turnEvents(
  turns: Iterable<TurnDraft>,
  { isIdle, modifiedAt }: ReadOptions,
): Generator<TurnEvent> {
  const dated = (timestamp = '') => (Number.isNaN(Date.parse(timestamp)) ? modifiedAt : timestamp);
  // V8 builds an object several times faster if it does not open with a spread.
  function* eventsOf({ context, prompts, reply, files, commands }: TurnDraft): Generator<TurnEvent> {
    for (const prompt of prompts)
      yield { type: 'prompt', ...context, ...prompt, timestamp: dated(prompt.timestamp) };
    if (reply && !prompts.some(({ text }) => isWhollyPrivate(text)))
      yield { type: 'reply', ...context, ...reply, timestamp: dated(reply.timestamp), files, commands };
  }
  let last: TurnDraft | undefined;
  for (const turn of turns) {
    if (last) yield* eventsOf(last);
    last = turn;
  }
  // The model may be at work on the last turn. It is left for its hooks, or for a later harvest.
  if (last && (last.finished || isIdle)) yield* eventsOf(last);
}
