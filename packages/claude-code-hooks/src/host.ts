import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cursorConfigPath, hasOurCursorHooks } from '@hive-mind/cursor-hooks/payloads';
import { type HostDescription, hooksDisabledIn, PLUGIN_MANIFEST, warning } from '@hive-mind/installer';
import { asRecord, parseObject, readIfExists, resolveProject } from '@hive-mind/shim-core/internal';
import { claudeConfigDir } from './history.js';
import { claudeStatePath } from './memory-files.js';
import { PROVIDER } from './one-shot.js';
import { PROMPT_TOOL } from './payloads.js';
import { profile } from './profile.js';
import { rehearsedTranscript } from './rehearsal.js';

const EDIT_TOOLS = 'Edit|Write|MultiEdit|NotebookEdit';
const CURSOR_NOTICE =
  "Cursor runs Claude Code's hooks too, so its prompts will be stored, as Cursor's, and it will be sent memory. Its replies are stored only with its own hooks: `hive-mind install cursor`.";
const CURSOR_GUARD_NOTICE =
  "Cursor runs Claude Code's edit guard and rule guard too, though a rule stops it only after `hive-mind install cursor`. Some versions are reported to block a tool when such a hook is silent. If yours does, install with --no-guard-edits --no-guard-rules.";

export const host: HostDescription = {
  ...profile,
  provider: PROVIDER,
  configPath: (env) => join(claudeConfigDir(env), 'settings.json'),
  historyLimit: { days: 30, setting: 'cleanupPeriodDays' },
  // Cursor's CLI runs these entries too.
  takesHereDocument: true,
  format: {
    layout: 'grouped',
    entry: { type: 'command', timeout: 10 },
    comments: false,
    byteOrderMark: true,
  },
  // Before 2.1.196 a payload has no `prompt_id`, and turns are matched by their text.
  version: { programs: ['claude'], minimum: '2.1.47', known: ['2.1.358'] },
  hooks: [
    { event: 'SessionStart', script: 'session-start', role: 'start' },
    { event: 'UserPromptSubmit', script: 'user-prompt-submit', role: 'prompt' },
    { event: 'Stop', script: 'stop', role: 'reply' },
    { event: 'PreCompact', script: 'pre-compact' },
    { event: 'PostToolUseFailure', script: 'after-failure', matcher: 'Bash' },
    // Not `Interrupt`: older versions complain of an event that they do not know.
    { event: 'SessionEnd', script: 'session-end' },
  ],
  variants: {
    // The host loses a prompt that it cannot hand to the server, so a hook that it does not wait for saves it too.
    warm: {
      // Only `prompt_id` makes those two one frame.
      minimum: '2.1.196',
      replaces: 'user-prompt-submit',
      hooks: [
        {
          event: 'UserPromptSubmit',
          script: PROMPT_TOOL.name,
          role: 'prompt',
          entry: { type: 'mcp_tool', timeout: 3 },
          toolFields: PROMPT_TOOL.fields,
        },
        {
          event: 'UserPromptSubmit',
          script: 'save-prompt',
          role: 'prompt',
          givesWay: true,
          entry: { async: true },
        },
      ],
    },
    guardEdits: {
      replaces: 'before-write',
      hooks: [{ event: 'PreToolUse', script: 'before-edit', matcher: EDIT_TOOLS }],
    },
    guardRules: {
      hooks: [
        { event: 'PreToolUse', script: 'before-command', matcher: 'Bash' },
        { event: 'PreToolUse', script: 'before-write', matcher: EDIT_TOOLS },
      ],
    },
  },
  payload: (event, { sessionId, turnId, cwd, prompt, reply }) => ({
    hook_event_name: event,
    session_id: sessionId,
    prompt_id: turnId,
    cwd,
    prompt,
    last_assistant_message: reply,
  }),
  transcript: rehearsedTranscript,
  // It ignores `mcpServers` in settings.json.
  mcp: {
    paths: (env) => [claudeStatePath(env)],
    key: ['mcpServers'],
    entry: (server) => ({ type: 'stdio', ...server }),
  },
  instructionsPath: (env) => join(claudeConfigDir(env), 'CLAUDE.md'),
  hasOurPlugin: ({ enabledPlugins }) =>
    Object.entries(asRecord(enabledPlugins)).some(
      ([name, isOn]) => isOn && name.startsWith(`${PLUGIN_MANIFEST.name}@`),
    ),
  inspect({ config, configPath, env, hooks }) {
    const findings = hooksDisabledIn(config, configPath);
    const here = resolveProject(process.cwd()).checkout ?? process.cwd();
    for (const path of ['settings.json', 'settings.local.json'].map((name) => join(here, '.claude', name)))
      if (path !== configPath && parseObject(readIfExists(path) ?? '')?.disableAllHooks === true)
        findings.push(
          warning(`"disableAllHooks" in ${path} keeps every hook from running in this project. Take it out.`),
        );
    if (!existsSync(dirname(cursorConfigPath(env)))) return findings;
    if (!hasOurCursorHooks(env)) findings.push(warning(CURSOR_NOTICE));
    if (hooks.some(({ event }) => event === 'PreToolUse')) findings.push(warning(CURSOR_GUARD_NOTICE));
    return findings;
  },
};
