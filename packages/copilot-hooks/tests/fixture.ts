import { join } from 'node:path';
import { type HostFixture, jsonLines } from '#testing/host-session';

const payload = (hook_event_name, { id, cwd }, fields = {}) => ({
  hook_event_name,
  session_id: id,
  cwd,
  ...fields,
});

function records({ id, at, prompt, reply, file, command }) {
  const record = (type, data) => ({ type, data, timestamp: at.toISOString() });
  const call = (name, given) => [
    record('assistant.message', {
      content: 'Let me look.',
      toolRequests: [{ toolCallId: id + name, name, arguments: given }],
    }),
    record('tool.execution_complete', { toolCallId: id + name, success: true, result: { content: '' } }),
  ];
  return [
    record('user.message', {
      content: prompt,
      transformedContent: `${prompt}\n<system_reminder>Memory.</system_reminder>`,
    }),
    ...(file ? call('create', { path: file }) : []),
    ...(command ? call('bash', { command }) : []),
    ...(reply ? [record('assistant.message', { content: reply, toolRequests: [] })] : []),
  ];
}

export const copilot: HostFixture = {
  id: 'copilot',
  program: 'copilot',
  versionOutput: 'GitHub Copilot CLI 1.0.102.',
  namesNoTurns: true,
  configPath: '.copilot/hooks/hive-mind.json',
  foreignConfig: { version: 1, hooks: { Stop: [{ type: 'command', command: 'other-tool' }] } },
  start: (session) => [payload('SessionStart', session, { source: 'new' })],
  prompt: (session, { prompt }) => [payload('UserPromptSubmit', session, { prompt })],
  reply: (session) => [payload('Stop', session, { transcript_path: session.transcriptPath })],
  compact: (session) => [payload('PreCompact', session)],
  transcriptPath: ({ home, id }) => join(home, '.copilot/session-state', id, 'events.jsonl'),
  history: ({ id, cwd, turns, transcriptPath }) => ({
    [transcriptPath]: jsonLines([
      { type: 'session.start', data: { sessionId: id, context: { cwd } } },
      ...turns.flatMap(records),
    ]),
  }),
  accept(event, stdout) {
    if (stdout && !['SessionStart', 'UserPromptSubmit'].includes(event))
      throw new Error(`${event} must print nothing`);
    return JSON.parse(stdout || '{}').additionalContext ?? '';
  },
};
