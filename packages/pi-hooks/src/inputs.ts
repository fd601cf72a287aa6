// pi announces an input as it was typed, and later sends it expanded, with nothing that ties the two together.
import { asString, type JsonObject } from '@hive-mind/shim-core/internal';
import { typedIn } from './entries.js';

/** The order in which pi sends them. An input that starts a run has no name here. */
const QUEUES: unknown[] = [undefined, 'steer', 'followUp'];
/** Inputs that are announced together are all queued within this time. */
const TOGETHER_MS = 250;

interface Input {
  text: string;
  queue: number;
  at: number;
  /** It is empty for another extension's, which is not the user's. */
  typed: string;
  /** No event tells when the user takes one back, so it is only passed over once pi's queues have been seen empty. */
  mayBeGone: boolean;
}

const argumentsOf = ({ text }: Input) => /^\/\S+\s+(.+)/s.exec(text)?.[1];

/** The inputs that have not yet become messages, the likeliest to be next first. */
export class Inputs {
  private waiting: Input[] = [];
  /** The input that starts a run is in none of pi's queues. */
  private isStarting = false;

  add({ text: given, source, streamingBehavior }: JsonObject, hasQueued: boolean): void {
    const [queue, at] = [QUEUES.indexOf(streamingBehavior), Date.now()];
    if (!hasQueued && (queue === 0 || !this.isStarting))
      for (const input of this.waiting) input.mayBeGone ||= at - input.at > TOGETHER_MS;
    this.isStarting ||= queue === 0;
    const text = typedIn(asString(given) ?? '');
    this.waiting.push({ text, typed: source === 'extension' ? '' : text, queue, at, mayBeGone: false });
    this.waiting.sort((a, b) => Number(a.mayBeGone) - Number(b.mayBeGone) || a.queue - b.queue);
  }

  /** What the user typed for the message that is about to be sent. */
  typedFor(sent: string): string {
    return this.sourceOf(sent)?.typed ?? sent;
  }

  /** The same, for a message that has now been sent. */
  take(sent: string): string {
    const source = this.sourceOf(sent);
    this.waiting = this.waiting.filter((input) => input !== source);
    this.isStarting = false;
    return source?.typed ?? sent;
  }

  private sourceOf(sent: string): Input | undefined {
    const live = this.waiting.filter(({ mayBeGone }) => !mayBeGone);
    // What was typed during a compaction may be announced without its queue, and then only its words tell its place.
    const mayBeNext = ({ queue }: Input) => live[0]?.queue === 0 || live[0]?.queue === queue;
    const fills = (input: Input) => sent.includes(argumentsOf(input) ?? input.text);
    return this.waiting.find(({ text }) => text === sent) ?? live.filter(mayBeNext).find(fills) ?? live[0];
  }
}
