import { join } from 'node:path';
import { type HostDescription, problem } from '@hive-mind/installer';
import { asArray, asRecord, type Env } from '@hive-mind/shim-core/internal';
import { geminiDir } from './history.js';
import { profile } from './profile.js';

/** Shown while a hook runs, in place of its command. */
const HOOK_NAME = 'hive-mind';
const SHELL_TOOL = '^run_shell_command$';
const EDIT_TOOLS = '^(write_file|replace)$';

const settingsPath = (env: Env) => join(geminiDir(env), 'settings.json');

export const host: HostDescription = {
  ...profile,
  provider: 'Google',
  configPath: settingsPath,
  // Its timeouts are in milliseconds.
  format: {
    layout: 'grouped',
    entry: { type: 'command', name: HOOK_NAME, timeout: 10_000 },
    comments: true,
    byteOrderMark: false,
  },
  version: { programs: ['gemini'], minimum: '0.26.0', known: ['0.72.0'] },
  hooks: [
    { event: 'SessionStart', script: 'session-start', role: 'start' },
    { event: 'BeforeAgent', script: 'before-agent', role: 'prompt' },
    { event: 'AfterAgent', script: 'after-agent', role: 'reply' },
    // As `auto`, it fires before every request to the model, whether or not anything is compressed.
    { event: 'PreCompress', script: 'pre-compress', matcher: 'manual' },
  ],
  variants: {
    guardRules: {
      hooks: [
        { event: 'BeforeTool', script: 'before-command', matcher: SHELL_TOOL },
        { event: 'BeforeTool', script: 'before-write', matcher: EDIT_TOOLS },
      ],
    },
    failureHints: { hooks: [{ event: 'AfterTool', script: 'after-command', matcher: SHELL_TOOL }] },
    guardEdits: {
      replaces: 'before-write',
      hooks: [
        { event: 'BeforeTool', script: 'before-edit', matcher: EDIT_TOOLS },
        { event: 'AfterTool', script: 'after-edit', matcher: EDIT_TOOLS },
      ],
    },
  },
  payload: (event, { sessionId, cwd, prompt, reply }) => ({
    hook_event_name: event,
    ...(event === 'AfterTool' && { tool_response: { llmContent: 'Output: It broke.\nExit Code: 1' } }),
    session_id: sessionId,
    cwd,
    prompt,
    prompt_response: reply,
  }),
  mcp: { paths: (env) => [settingsPath(env)], key: ['mcpServers'] },
  instructionsPath: (env) => join(geminiDir(env), 'GEMINI.md'),
  inspect({ config, configPath }) {
    const { enabled, disabled } = asRecord(config.hooksConfig);
    const isOff = enabled === false || asArray(disabled).includes(HOOK_NAME);
    return isOff ? [problem(`"hooksConfig" in ${configPath} keeps our hooks from running.`)] : [];
  },
};
