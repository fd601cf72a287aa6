// The warm path: a host sends its prompt hook to the running server.
import { setImmediate } from 'node:timers/promises';
import { readInstallRecord, servePrompt } from '@hive-mind/core';
import { answerPromptCall, type PromptTool } from '@hive-mind/engine';
import {
  answerHook,
  createLogger,
  describeError,
  type EngineBridge,
  encodeFrame,
  type JsonObject,
  resolveProject,
} from '@hive-mind/shim-core/internal';
import type { CallToolRequest, CallToolResult } from '@modelcontextprotocol/sdk/types.js';

/** A model must not put words in the user's mouth. So the tool is never listed, and refuses a call that is marked as a model's. */
export const isPromptHook = (tool: PromptTool, { name, _meta = {} }: CallToolRequest['params']): boolean =>
  name === tool.name && !(tool.modelCallMark in _meta);

/** The host reads the text as it would a hook's stdout, and shows an error to the user, so this never gives one. */
export async function answerPromptHook(
  dataDir: string,
  tool: PromptTool,
  given: JsonObject,
  signal: AbortSignal,
): Promise<CallToolResult> {
  // After a stall, the host's cancellation is next in the pipe. What it will not read must not count as injected.
  await setImmediate();
  const bridge: EngineBridge = { call: async (call) => answerPromptCall(dataDir, call) };
  const hook = { ...tool.hook({ captureOnly: signal.aborted }), bridge };
  const payload = Object.fromEntries(tool.fields.map((field) => [field, given[field]]));
  const answer = await answerHook(hook, payload, dataDir).catch((error: unknown) =>
    createLogger(dataDir, hook.shim).error(describeError(error)),
  );
  return { content: [{ type: 'text', text: answer ? JSON.stringify(answer) : '' }] };
}

const SAMPLE_PROMPT = 'We decided to fix the failing test in src/index.ts. Why did the build change?';

/** Loading SQLite and compiling the search would double the first prompt's time. This only reads, and keeps nothing. */
export function warmUp(dataDir: string, cwd: string, host?: string): void {
  if (!host || !readInstallRecord(dataDir, host)?.variants?.includes('warm')) return;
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
