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
  /** Another extension's is not the user's. */
  isUsers: boolean;
  /** No event tells when the user takes one back, so it is only passed over once pi's queues have been seen empty. */
  mayBeGone?: boolean;
}

/** The inputs that have not yet become messages, the likeliest to be next first. */
export class Inputs {
  private waiting: Input[] = [];

  add({ text, source, streamingBehavior }: JsonObject, hasQueued: boolean): void {
    const [queue, at] = [QUEUES.indexOf(streamingBehavior), Date.now()];
    for (const input of this.waiting) input.mayBeGone ||= !hasQueued && at - input.at > TOGETHER_MS;
    this.waiting.push({ text: typedIn(asString(text) ?? ''), queue, at, isUsers: source !== 'extension' });
    this.waiting.sort((a, b) => Number(a.mayBeGone ?? 0) - Number(b.mayBeGone ?? 0) || a.queue - b.queue);
  }

  /** What the user typed for the message that is about to be sent. */
  typedFor(sent: string): string {
    const input = this.sourceOf(sent);
    if (!input) return sent;
    return input.isUsers ? input.text : '';
  }

  remove(sent: string): void {
    const source = this.sourceOf(sent);
    this.waiting = this.waiting.filter((input) => input !== source);
  }

  clear(): void {
    this.waiting = [];
  }

  /** A message that differs from every input is a template's, or else one that an extension has reworded. */
  private sourceOf(sent: string): Input | undefined {
    return (
      this.waiting.find(({ text }) => text === sent) ??
      this.waiting.find(({ text }) => text.startsWith('/')) ??
      this.waiting.find(({ mayBeGone }) => !mayBeGone)
    );
  }
}
