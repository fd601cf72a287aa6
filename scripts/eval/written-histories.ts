// The model-written coding histories in `histories/`.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { REPO } from '../testing/sandbox.js';
import type { Conversation } from './conversations.js';

interface LabelledPrompt {
  text: string;
  /** The turns that would help. With none, the hook should stay silent. */
  evidence: string[];
}

export interface WrittenHistory {
  name: string;
  sessions: { date: string; turns: { id: string; user: string; assistant: string; files?: string[] }[] }[];
  prompts: LabelledPrompt[];
}

export function writtenHistories(part: 'tuning' | 'held-out'): WrittenHistory[] {
  const folder = join(REPO, 'scripts/eval/histories', part);
  return readdirSync(folder).flatMap((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')).projects);
}

export function conversationsOf({ sessions }: WrittenHistory): Conversation[] {
  return sessions.map(({ date, turns }) => ({
    startedAt: Date.parse(date),
    messages: turns.flatMap(({ id: label, user, assistant, files }) => [
      { label, role: 'user', text: user },
      { label, role: 'assistant', text: assistant, files },
    ]),
  }));
}
