import { utimesSync } from 'node:fs';
import { jsonLines } from '../testing/host-session.js';
import type { Sandbox } from '../testing/sandbox.js';

export interface Message {
  /** The name that a label gives it. Both halves of a turn may share one. */
  label: string;
  role: 'user' | 'assistant';
  text: string;
  files?: string[];
}

export interface Conversation {
  startedAt: number;
  messages: Message[];
}

const LONG_AGO = new Date('2020-01-01');
export const MESSAGE_INTERVAL_MS = 30_000;

function transcript(sessionId: string, cwd: string, { startedAt, messages }: Conversation): object[] {
  return messages.flatMap(({ role, text, files = [] }, index): object[] => {
    const timestamp = new Date(startedAt + index * MESSAGE_INTERVAL_MS).toISOString();
    const record = { type: role, sessionId, cwd, timestamp, entrypoint: 'cli' };
    if (role === 'user')
      return [{ ...record, promptId: `${sessionId}-${index}`, message: { content: text } }];
    const edits = files.map((file_path) => ({ type: 'tool_use', name: 'Edit', input: { file_path } }));
    return [
      ...edits.map((edit) => ({ ...record, message: { content: [edit], stop_reason: 'tool_use' } })),
      { ...record, message: { content: [{ type: 'text', text }], stop_reason: 'end_turn' } },
    ];
  });
}

/** Harvests conversations as a project's Claude Code history. Gives its folder, and each frame's label by its id. */
export function plant(
  box: Sandbox,
  name: string,
  conversations: Conversation[],
): { cwd: string; labels: Map<string, string> } {
  const cwd = box.repo(name, `https://example.com/eval/${name}.git`);
  const folder = box.folder(`.claude/projects/${name}`);
  const labelsByMoment = new Map<string, string>();
  conversations.forEach((conversation, number) => {
    const sessionId = `${name}-${number}`;
    const file = box.write(
      `${folder}/${sessionId}.jsonl`,
      jsonLines(transcript(sessionId, cwd, conversation)),
    );
    // Harvest leaves an unanswered last prompt for later, unless its file is old.
    utimesSync(file, LONG_AGO, LONG_AGO);
    conversation.messages.forEach(({ label }, index) => {
      labelsByMoment.set(`${sessionId} ${conversation.startedAt + index * MESSAGE_INTERVAL_MS}`, label);
    });
  });
  box.cli(['harvest', folder]);

  const labels = new Map<string, string>();
  for (const { id, session_id, created_at } of box.frames()) {
    const label = labelsByMoment.get(`${session_id} ${Date.parse(created_at)}`);
    if (label) labels.set(id, label);
  }
  if (labels.size !== labelsByMoment.size)
    throw new Error(`Harvest kept ${labels.size} of the ${labelsByMoment.size} messages of ${name}.`);
  return { cwd, labels };
}
