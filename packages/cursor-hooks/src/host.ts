import { dirname, join } from 'node:path';
import { type HostDescription, warning } from '@hive-mind/installer';
import { cursorConfigPath } from './payloads.js';
import { profile } from './profile.js';
import { addPublishCommand } from './publish.js';

/** Tools cannot be counted without starting each server. This many often have more than 40. */
const MANY_SERVERS = 6;

const SILENCE_NOTICE =
  'The rule guard says nothing when no rule applies, and some versions of Cursor are reported to block the tool then. If yours does, install with --no-guard-rules.';

export const host: HostDescription = {
  ...profile,
  provider: 'Cursor, and the model provider that it uses',
  configPath: cursorConfigPath,
  takesHereDocument: true,
  format: {
    layout: 'flat',
    entry: { timeout: 10 },
    required: { version: 1 },
    comments: true,
    byteOrderMark: true,
  },
  // It updates itself, and its CLI is numbered by date, so no version is refused.
  version: {
    programs: ['cursor-agent', 'agent'],
    manifests: (env) =>
      [
        '/Applications/Cursor.app/Contents/Resources',
        '/usr/share/cursor/resources',
        join(env.LOCALAPPDATA ?? '/', 'Programs/Cursor/resources'),
      ].map((resources) => join(resources, 'app', 'product.json')),
    known: ['3.12.17', '3.20.17', '2026.07.17'],
  },
  // Only events that Cursor documents: one unknown name can turn off the user's whole file.
  hooks: [
    { event: 'sessionStart', script: 'session-start', role: 'start' },
    { event: 'beforeSubmitPrompt', script: 'before-submit-prompt', role: 'prompt' },
    { event: 'afterFileEdit', script: 'observe' },
    { event: 'postToolUse', script: 'observe', matcher: 'Shell' },
    { event: 'afterAgentResponse', script: 'observe', role: 'reply' },
    { event: 'preCompact', script: 'observe' },
    { event: 'sessionEnd', script: 'session-end' },
  ],
  variants: {
    guardEdits: { hooks: [{ event: 'postToolUse', script: 'after-edit', matcher: 'Write' }] },
    guardRules: { hooks: [{ event: 'preToolUse', script: 'before-tool', matcher: 'Shell|Write|Delete' }] },
  },
  inspect: ({ hooks }) =>
    hooks.some(({ event }) => event === 'preToolUse') ? [warning(SILENCE_NOTICE)] : [],
  payload: (event, { sessionId, turnId, cwd, prompt, reply }) => ({
    hook_event_name: event,
    cursor_version: '3.20.17',
    conversation_id: sessionId,
    generation_id: turnId,
    workspace_roots: [cwd],
    prompt,
    text: reply,
  }),
  mcp: {
    paths: (env) => [join(dirname(cursorConfigPath(env)), 'mcp.json')],
    key: ['mcpServers'],
    entry: (server) => ({ type: 'stdio', ...server }),
    inspect(servers, path) {
      const { length } = Object.keys(servers);
      if (length < MANY_SERVERS) return [];
      return [
        warning(
          `${path} lists ${length} MCP servers. Some versions of Cursor offer the model only 40 or 80 tools, and may leave ours out. Turn off those that you do not use, or install with --no-mcp: the hooks work without the server.`,
        ),
      ];
    },
  },
  addCommands: (program) => addPublishCommand(program, host),
};
