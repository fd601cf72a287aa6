// The warm path: Claude Code sends its prompt hook here, in place of starting a process and waiting for it.
import { setImmediate } from 'node:timers/promises';
import { readInstallRecord, servePrompt } from '@hive-mind/core';
import { withMeshVisits } from '@hive-mind/mesh';
import {
  answerHook,
  CLAUDE_CODE,
  claudeCodePrompt,
  createLogger,
  describeError,
  type EngineBridge,
  encodeFrame,
  inDialect,
  type JsonObject,
  PROMPT_HOOK_TOOL,
  resolveProject,
} from '@hive-mind/shim-core/internal';
import type { CallToolRequest, CallToolResult } from '@modelcontextprotocol/sdk/types.js';

/**
 * A model must not put words in the user's mouth. The tool is never listed, and Claude Code lets a model call only what
 * is. It also marks each of a model's calls, and none of a hook's.
 */
export function isPromptHook({ name, _meta = {} }: CallToolRequest['params'], host?: string): boolean {
  return name === PROMPT_HOOK_TOOL.name && host === CLAUDE_CODE.source && !('claudecode/toolUseId' in _meta);
}

/** The host reads the text as it would a hook's stdout, and shows an error to the user, so this never gives one. */
export async function answerPromptHook(
  dataDir: string,
  given: JsonObject,
  signal: AbortSignal,
): Promise<CallToolResult> {
  // After a stall, the host's cancellation is next in the pipe. What it will not read must not count as injected.
  await setImmediate();
  const hook = inDialect(CLAUDE_CODE, claudeCodePrompt({ captureOnly: signal.aborted }));
  const payload = Object.fromEntries(PROMPT_HOOK_TOOL.fields.map((field) => [field, given[field]]));
  const bridge: EngineBridge = { request: async (request) => withMeshVisits(servePrompt)(dataDir, request) };
  const answer = await answerHook(hook, payload, { dataDir, bridge }).catch((error: unknown) =>
    createLogger(dataDir, hook.shim).error(describeError(error)),
  );
  return { content: [{ type: 'text', text: answer ? JSON.stringify(answer) : '' }] };
}

const SAMPLE_PROMPT = 'We decided to fix the failing test in src/index.ts. Why did the build change?';

/** Loading SQLite and compiling the search would double the first prompt's time. This only reads, and keeps nothing. */
export function warmUp(dataDir: string, cwd: string, host?: string): void {
  if (host !== CLAUDE_CODE.source || !readInstallRecord(dataDir, host)?.variants?.includes('warm')) return;
  const { content } = encodeFrame({
    type: 'prompt',
    source: host,
    sessionId: 'none',
    cwd,
    text: SAMPLE_PROMPT,
  });
  const audience = { host, sessionId: 'none', project: resolveProject(cwd), seen: [], ownTurnsSince: 0 };
  servePrompt(dataDir, { op: 'recall', audience, prompt: content, maxBytes: 2500 });
}
