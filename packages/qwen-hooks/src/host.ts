import { join } from 'node:path';
import { type HostDescription, hooksDisabledIn } from '@hive-mind/installer';
import type { Env } from '@hive-mind/shim-core/internal';
import { EDIT_TOOLS } from './actions.js';
import { qwenDir } from './history.js';
import { profile } from './profile.js';

const settingsPath = (env: Env) => join(qwenDir(env), 'settings.json');

export const host: HostDescription = {
  ...profile,
  provider: 'the model provider that Qwen Code is set to use',
  configPath: settingsPath,
  format: {
    layout: 'grouped',
    entry: { type: 'command', name: 'hive-mind', timeout: 10 },
    comments: true,
    byteOrderMark: false,
  },
  version: { programs: ['qwen'], minimum: '0.24.0', known: ['0.24.4'] },
  hooks: [
    { event: 'SessionStart', script: 'session-start', role: 'start' },
    { event: 'UserPromptSubmit', script: 'prompt', role: 'prompt' },
    { event: 'Stop', script: 'stop', role: 'reply' },
    { event: 'PreCompact', script: 'pre-compact' },
    { event: 'SessionEnd', script: 'session-end' },
    { event: 'PostToolUseFailure', script: 'after-failure', matcher: '^run_shell_command$' },
  ],
  variants: {
    guardRules: {
      hooks: [
        {
          event: 'PreToolUse',
          script: 'before-tool',
          matcher: `^(run_shell_command|monitor|${EDIT_TOOLS.join('|')})$`,
        },
      ],
    },
  },
  payload: (event, { sessionId, cwd, prompt, reply }) => ({
    hook_event_name: event,
    session_id: sessionId,
    cwd,
    submitted_prompt: prompt,
    last_assistant_message: reply,
  }),
  mcp: { paths: (env) => [settingsPath(env)], key: ['mcpServers'] },
  instructionsPath: (env) => join(qwenDir(env), 'QWEN.md'),
  inspect: ({ config, configPath }) => hooksDisabledIn(config, configPath),
};
