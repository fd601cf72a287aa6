// pi announces an input as it was typed, and later sends it expanded, with nothing that ties the two together.
import { asString, type JsonObject } from '@hive-mind/shim-core/internal';
import { typedIn } from './entries.js';

/** The order in which pi sends them. An input that starts a run has no name here. */
const QUEUES: unknown[] = [undefined, 'steer', 'followUp'];

interface Input {
  text: string;
  queue: number;
  /** Another extension's is not the user's. */
  isUsers: boolean;
}

/** The inputs that have not yet become messages. */
export class Inputs {
  private waiting: Input[] = [];

  /** No event tells when the user takes queued inputs back, so they are dropped once pi has none. */
  add({ text, source, streamingBehavior }: JsonObject, hasQueued: boolean): void {
    const queue = QUEUES.indexOf(streamingBehavior);
    this.waiting = this.waiting.filter((input) => (input.queue > 0 ? hasQueued : queue > 0));
    this.waiting.push({ text: typedIn(asString(text) ?? ''), queue, isUsers: source !== 'extension' });
    this.waiting.sort((a, b) => a.queue - b.queue);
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

  private sourceOf(sent: string): Input | undefined {
    return this.waiting.find(({ text }) => text === sent) ?? this.waiting[0];
  }
}
