import { join } from 'node:path';
import { type HostDescription, preferredPath, problem, warning } from '@hive-mind/installer';
import { codexHome } from './history.js';
import { profile } from './profile.js';
import { rehearsedTranscript } from './rehearsal.js';
import { TOML_SYNTAX } from './toml-syntax.js';
import { inspectTrust } from './trust.js';

export const host: HostDescription = {
  ...profile,
  provider: 'OpenAI, or the model provider that Codex is set to use',
  configPath: (env) => join(codexHome(env), 'hooks.json'),
  // The user's trust is tied to every field of an entry, so these never change.
  format: {
    layout: 'grouped',
    entry: { type: 'command', timeout: 10 },
    comments: false,
    byteOrderMark: false,
  },
  version: { programs: ['codex'], minimum: '0.117.0', known: ['0.177.3'] },
  hooks: [
    { event: 'SessionStart', script: 'session-start', role: 'start' },
    { event: 'UserPromptSubmit', script: 'user-prompt-submit', role: 'prompt' },
    { event: 'Stop', script: 'stop', role: 'reply' },
    { event: 'Interrupt', script: 'interrupt', entry: { timeout: 3 } },
    { event: 'PreCompact', script: 'pre-compact' },
  ],
  variants: {
    guardEdits: {
      replaces: 'before-write',
      hooks: [{ event: 'PreToolUse', script: 'before-edit', matcher: 'apply_patch' }],
    },
    guardRules: {
      hooks: [
        { event: 'PreToolUse', script: 'before-command', matcher: 'Bash' },
        { event: 'PreToolUse', script: 'before-write', matcher: 'apply_patch' },
      ],
    },
    failureHints: { hooks: [{ event: 'PostToolUse', script: 'after-command', matcher: 'Bash' }] },
  },
  payload: (event, { sessionId, turnId, cwd, prompt, reply }) => ({
    hook_event_name: event,
    session_id: sessionId,
    turn_id: turnId,
    cwd,
    prompt,
    last_assistant_message: reply,
  }),
  transcript: rehearsedTranscript,
  mcp: { paths: (env) => [join(codexHome(env), 'config.toml')], key: ['mcp_servers'], syntax: TOML_SYNTAX },
  instructionsPath(env) {
    const usual = join(codexHome(env), 'AGENTS.md');
    return preferredPath([join(codexHome(env), 'AGENTS.override.md'), usual], usual);
  },
  inspect(inspection) {
    const stray = Object.keys(inspection.config).filter((key) => key !== 'hooks' && key !== 'description');
    return [
      ...stray.map((key) =>
        problem(`Codex ignores all of ${inspection.configPath} for its top-level key "${key}".`),
      ),
      ...inspectTrust(inspection),
    ];
  },
  onMoved: ({ event, command }) =>
    warning(`Another ${event} hook has moved, so Codex will ask you to trust it again: ${command}`),
};
