import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { UserError } from '@hive-mind/core';
import {
  asArray,
  asRecord,
  asString,
  homeDir,
  type JsonObject,
  parseObject,
  readIfExists,
} from '@hive-mind/shim-core/internal';
import { AgentTurns } from '../chats/agent-turns.js';
import { type Input, wholeText } from '../input.js';
import type { FormatReader } from '../reader.js';
import { parseTime } from '../time.js';

const MAX_SESSION_BYTES = 256 * 2 ** 20;
const INDEX = 'sessions.json';
const EDITS = /edit|create_new_file|find_and_replace|write/i;

const textOf = (content: unknown): string =>
  asString(content) ??
  asArray(content)
    .flatMap((part) => asString(asRecord(part).text) ?? [])
    .join('\n');

/** The IDE extensions write a URI, and the CLI a path. A remote workspace has no folder here. */
function folderOf(workspace = ''): string | undefined {
  if (workspace.startsWith('file:///')) return fileURLToPath(workspace);
  return workspace.includes('://') ? undefined : asString(workspace);
}

/** Messages carry no time. The index beside the sessions says when each began. */
function startOf({ path }: Input, id: string): number | undefined {
  const index = path && readIfExists(join(dirname(path), INDEX));
  const entries = asArray(parseObject(`{"entries":${index?.trim()}}`)?.entries).map(asRecord);
  return parseTime(entries.find(({ sessionId }) => sessionId === id)?.dateCreated);
}

/** Older sessions have one state for a message, and the oldest have none. */
function wasCarriedOut({ id }: JsonObject, { toolCallStates, toolCallState }: JsonObject): boolean {
  const state = [...asArray(toolCallStates), toolCallState]
    .map(asRecord)
    .find(({ toolCallId }) => toolCallId === id);
  return (state?.status ?? 'done') === 'done';
}

function activityOf(call: JsonObject): { file?: string; command?: string } {
  const { name, arguments: json } = asRecord(call.function);
  const { filepath, file_path, command } = parseObject(String(json)) ?? {};
  return {
    file: EDITS.test(String(name)) ? asString(filepath ?? file_path) : undefined,
    command: asString(command),
  };
}

export const continueReader: FormatReader = {
  name: 'continue',
  roots: (env) => [join(env.CONTINUE_GLOBAL_DIR || join(homeDir(env), '.continue'), 'sessions')],
  isCandidate: (path) => path.endsWith('.json') && basename(path) !== INDEX,
  recognises: ({ head }) =>
    /^\s*\{/.test(head) &&
    /"history"\s*:\s*\[/.test(head) &&
    /"(?:workspaceDirectory|contextItems|editorState)"\s*:/.test(head),
  async *read(input) {
    const session = parseObject(await wholeText(input, MAX_SESSION_BYTES));
    if (!session)
      throw new UserError(`${input.name} is a Continue session that is cut off, or not valid JSON.`);
    const id = asString(session.sessionId) ?? basename(input.name, '.json');
    const start = startOf(input, id);
    const turns = new AgentTurns();
    for (const entry of asArray(session.history)) {
      const { role, content, toolCalls } = asRecord(asRecord(entry).message);
      if (role === 'user') turns.prompt(textOf(content), start);
      if (role !== 'assistant') continue;
      turns.say(textOf(content));
      for (const call of asArray(toolCalls).map(asRecord))
        turns.use(wasCarriedOut(call, asRecord(entry)) ? activityOf(call) : {});
    }
    const cwd = folderOf(asString(session.workspaceDirectory));
    yield* turns.items(input, { id, title: asString(session.title), cwd });
  },
};
