// A year of Claude Code transcripts, across one large project, one small one and some between.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY_MS } from '@hive-mind/shim-core/internal';
import { jsonLines } from '../testing/host-session.js';
import type { Sandbox } from '../testing/sandbox.js';
import { type Session, sessionNumbered, TURNS_PER_SESSION, type Turn } from './conversation.js';

export const LARGE_PROJECT = 'shop';
export const SMALL_PROJECT = 'blog';
const OTHER_PROJECTS = Array.from({ length: 8 }, (_, index) => `service-${index}`);
const SMALL_PROJECT_SESSIONS = 5;
const TOOL_OUTPUT = 'a line that a tool printed, which harvest must read past\n'.repeat(8);

export const projectFolder = (dir: string, project: string): string => join(dir, 'projects', project);

/** The project of each session, oldest first. The large one has four in five. */
export function sessionProjects(messages: number): string[] {
  const sessions = Math.ceil(messages / 2 / TURNS_PER_SESSION);
  const smallEvery = Math.ceil(sessions / SMALL_PROJECT_SESSIONS);
  return Array.from({ length: sessions }, (_, number) => {
    if (number % smallEvery === 1) return SMALL_PROJECT;
    return (number % 5 === 1 && OTHER_PROJECTS[number % OTHER_PROJECTS.length]) || LARGE_PROJECT;
  });
}

function turnRecords({ id, prompt, reply, files, commands }: Turn, cwd: string): object[] {
  const user = (content: unknown) => ({ type: 'user', promptId: id, message: { role: 'user', content } });
  const assistant = (block: object, stop_reason: string) => ({
    type: 'assistant',
    message: { role: 'assistant', content: [block], stop_reason },
  });
  const calls = [
    ...files.map((file) => ({ name: 'Edit', input: { file_path: join(cwd, file) } })),
    ...commands.map((command) => ({ name: 'Bash', input: { command } })),
  ];
  return [
    { ...user(prompt), turnPromptId: id },
    ...calls.flatMap((call) => [
      assistant({ type: 'tool_use', ...call }, 'tool_use'),
      user([{ type: 'tool_result', content: TOOL_OUTPUT }]),
    ]),
    assistant({ type: 'text', text: reply }, 'end_turn'),
  ];
}

function transcript({ id, branch, turns }: Session, cwd: string, startedAt: number): string {
  const records = turns.flatMap((turn) => turnRecords(turn, cwd));
  return jsonLines(
    records.map((record, index) =>
      Object.assign(record, {
        uuid: `${id}-${index}`,
        timestamp: new Date(startedAt + index * 5000).toISOString(),
        entrypoint: 'cli',
        cwd,
        sessionId: id,
        version: '2.1.358',
        gitBranch: branch,
      }),
    ),
  );
}

/** Makes the repositories in `dir`, and their transcripts in `into`. */
export function writeHistory(box: Sandbox, dir: string, into: string, messages: number): void {
  const projects = sessionProjects(messages);
  for (const project of new Set(projects)) {
    box.repo(projectFolder(dir, project), `https://example.com/acme/${project}.git`);
    mkdirSync(join(into, project), { recursive: true });
  }
  const now = Date.now();
  projects.forEach((project, number) => {
    const session = sessionNumbered(number);
    const startedAt = now - DAY_MS * (1 + 365 * (1 - number / projects.length));
    writeFileSync(
      join(into, project, `${session.id}.jsonl`),
      transcript(session, projectFolder(dir, project), startedAt),
    );
  });
}
