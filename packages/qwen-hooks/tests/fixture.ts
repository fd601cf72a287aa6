import { join } from 'node:path';
import { acceptClaudeOutput, type HostFixture, inClaudeSession, jsonLines } from '#testing/host-session';

const payload = (hook_event_name, session, fields = {}) => ({
  hook_event_name,
  ...inClaudeSession(session),
  ...fields,
});

function records({ id, at, prompt, reply, file, command }) {
  const record = (type, provenance, parts, more = {}) => ({
    timestamp: at.toISOString(),
    type,
    provenance,
    message: { parts },
    ...more,
  });
  const call = (name, args) => [
    record('assistant', 'assistant_output', [
      { text: 'Let me look.' },
      { functionCall: { id: id + name, name, args } },
    ]),
    record('tool_result', 'tool_result', [], { toolCallResult: { callId: id + name, status: 'success' } }),
  ];
  const injected = { text: '<qwen:user-prompt-submit-context>\nMemory.\n</qwen:user-prompt-submit-context>' };
  return [
    record('user', 'real_user', [{ text: prompt }, injected], { systemPayload: { displayText: prompt } }),
    ...(file ? call('write_file', { file_path: file }) : []),
    ...(command ? call('run_shell_command', { command }) : []),
    ...(reply
      ? [record('assistant', 'assistant_output', [{ text: 'Hm.', thought: true }, { text: reply }])]
      : []),
  ];
}

export const qwen: HostFixture = {
  id: 'qwen',
  program: 'qwen',
  versionOutput: '0.24.4',
  namesNoTurns: true,
  configPath: '.qwen/settings.json',
  foreignConfig: {
    ui: { theme: 'GitHub' },
    hooks: { Stop: [{ hooks: [{ type: 'command', command: 'other-tool' }] }] },
  },
  start: (session) => [payload('SessionStart', session, { source: 'startup' })],
  prompt: (session, { prompt }) => [
    payload('UserPromptSubmit', session, { prompt, submitted_prompt: prompt }),
  ],
  reply: (session, { reply }) => [payload('Stop', session, { last_assistant_message: reply })],
  compact: (session) => [
    payload('PreCompact', session),
    payload('SessionStart', session, { source: 'compact' }),
  ],
  transcriptPath: ({ home, id }) => join(home, '.qwen/projects/-shop/chats', `${id}.jsonl`),
  history: ({ id, cwd, turns, transcriptPath }) => ({
    [transcriptPath]: jsonLines(turns.flatMap(records).map((record) => ({ sessionId: id, ...record, cwd }))),
  }),
  accept: (event, stdout) =>
    acceptClaudeOutput(['SessionStart', 'UserPromptSubmit'], event, stdout)
      .replaceAll('<', '&lt;')
      .replaceAll('>', '&gt;'),
};
