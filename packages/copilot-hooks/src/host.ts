import { join } from 'node:path';
import { type HostDescription, hooksDisabledIn } from '@hive-mind/installer';
import { parseObject, readIfExists } from '@hive-mind/shim-core/internal';
import { copilotDir } from './history.js';
import { profile } from './profile.js';

export const host: HostDescription = {
  ...profile,
  provider: 'GitHub, and the model provider that Copilot is set to use',
  configPath: (env) => join(copilotDir(env), 'hooks', 'hive-mind.json'),
  format: {
    layout: 'flat',
    entry: { type: 'command', timeout: 10 },
    required: { version: 1 },
    comments: false,
    byteOrderMark: false,
  },
  version: { programs: ['copilot'], prints: /GitHub Copilot/, known: ['1.0.102'] },
  // Spelled so, its events have Claude Code's payloads.
  hooks: [
    { event: 'SessionStart', script: 'session-start', role: 'start' },
    { event: 'UserPromptSubmit', script: 'prompt', role: 'prompt' },
    { event: 'Stop', script: 'stop', role: 'reply' },
    { event: 'PreCompact', script: 'pre-compact' },
    { event: 'SessionEnd', script: 'session-end' },
  ],
  variants: {
    guardRules: { hooks: [{ event: 'PreToolUse', script: 'before-tool', matcher: 'Bash|Write|Edit' }] },
    failureHints: { hooks: [{ event: 'PostToolUse', script: 'after-command', matcher: 'Bash' }] },
  },
  payload: (event, { sessionId, cwd, prompt }) => ({
    hook_event_name: event,
    session_id: sessionId,
    cwd,
    prompt,
    tool_result: { text_result_for_llm: 'It broke.\n<shellId: 0 completed with exit code 1>' },
  }),
  transcript: ({ prompt, reply }) => [
    { type: 'user.message', data: { content: prompt } },
    { type: 'assistant.message', data: { content: reply } },
  ],
  mcp: {
    paths: (env) => [join(copilotDir(env), 'mcp-config.json')],
    key: ['mcpServers'],
    entry: (server) => ({ type: 'local', ...server, tools: ['*'] }),
  },
  instructionsPath: (env) => join(copilotDir(env), 'copilot-instructions.md'),
  inspect({ env }) {
    const path = join(copilotDir(env), 'settings.json');
    return hooksDisabledIn(parseObject(readIfExists(path) ?? ''), path);
  },
};
