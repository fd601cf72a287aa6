import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { DAY_MS, resolveProject } from '@hive-mind/shim-core/internal';
import type { Input } from '../input.js';
import type { Conversation, Item, Message } from '../reader.js';

/** What one call of a tool did. One that was refused or failed did neither. */
export interface Activity {
  file?: string;
  command?: string;
}

/** Turns an agent's steps into what live capture keeps: each prompt, and the last thing said in answer. */
export class AgentTurns {
  private readonly turns: { prompt: Message; reply?: Message; files: string[]; commands: string[] }[] = [];
  private isAtWork = false;
  private leftOut = 0;

  /** One with no text, such as a picture, still begins a turn. */
  prompt(text: string, time?: number): void {
    this.turns.push({ prompt: { role: 'user', text, time }, files: [], commands: [] });
  }

  say(text: string | undefined, time?: number): void {
    const turn = this.turns.at(-1);
    if (!turn || !text?.trim()) return;
    if (turn.reply) this.leftOut++;
    turn.reply = { role: 'assistant', text, time };
    this.isAtWork = false;
  }

  use({ file, command }: Activity): void {
    if (file) this.turns.at(-1)?.files.push(file);
    if (command) this.turns.at(-1)?.commands.push(command);
    this.isAtWork = true;
    this.leftOut++;
  }

  *items(input: Input, about: Pick<Conversation, 'id' | 'title' | 'cwd'>): Generator<Item> {
    // Words before a tool call are not the answer yet. Stored now, they would stay beside it.
    const last = this.turns.at(-1);
    if (last?.reply && this.isAtWork && Date.now() - input.modifiedAt < DAY_MS) {
      last.reply = undefined;
      yield { kind: 'skipped', reason: 'replies that may not be finished' };
    }
    const messages = this.turns
      .flatMap(({ prompt, reply, files, commands }) =>
        reply ? [prompt, { ...reply, files, commands }] : [prompt],
      )
      .filter(({ text }) => text.trim());
    if (this.leftOut > 0)
      yield { kind: 'skipped', reason: 'tool calls and their output', count: this.leftOut };
    if (messages.length > 0)
      yield { kind: 'conversation', ...about, cwd: about.cwd ?? this.editedRepository(), messages };
  }

  /** For a log that names no workspace. */
  private editedRepository(): string | undefined {
    const file = this.turns.flatMap(({ files }) => files).find(isAbsolute);
    const checkout = file && resolveProject(dirname(file)).checkout;
    return checkout && ['.git', '.jj'].some((name) => existsSync(join(checkout, name)))
      ? checkout
      : undefined;
  }
}
