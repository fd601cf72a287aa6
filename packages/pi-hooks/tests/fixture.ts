import { join } from 'node:path';
import { type HostFixture, jsonLines, pluginCommands } from '#testing/host-session';

function entries({ id, at, prompt, reply, file, command }) {
  const entry = (role, content, more = {}) => ({
    type: 'message',
    timestamp: at.toISOString(),
    message: { role, content, ...more },
  });
  const call = (name, given) => [
    entry('assistant', [
      { type: 'text', text: 'Let me look.' },
      { type: 'toolCall', id: id + name, name, arguments: given },
    ]),
    entry('toolResult', [], { toolCallId: id + name, isError: false }),
  ];
  return [
    entry('user', [{ type: 'text', text: prompt }]),
    { type: 'custom_message', customType: 'hive-mind', content: 'Memory.' },
    ...(file ? call('write', { path: file }) : []),
    ...(command ? call('bash', { command }) : []),
    ...(reply ? [entry('assistant', [{ type: 'text', text: reply }], { stopReason: 'stop' })] : []),
  ];
}

const payload = (hook_event_name, { id, cwd, turns }, fields = {}) => ({
  hook_event_name,
  id,
  cwd,
  branch: turns.flatMap(entries),
  ...fields,
});

export const pi: HostFixture = {
  id: 'pi',
  program: 'pi',
  versionOutput: '1.11.0',
  namesNoTurns: true,
  configPath: '.pi/agent/mcp.json',
  foreignConfig: { mcpServers: { other: { command: 'other-tool' } } },
  ourCommands: (box) =>
    pluginCommands(new URL('driver.mjs', import.meta.url), box.path('.pi/agent/extensions/hive-mind.js'), [
      'session_start',
      'before_agent_start',
      'agent_settled',
      'session_compact',
    ]),
  start: (session) => [payload('session_start', session, { reason: 'startup' })],
  prompt: (session, { prompt }) => [payload('before_agent_start', session, { prompt })],
  reply: (session) => [payload('agent_settled', session)],
  compact: (session) => [payload('session_compact', session)],
  transcriptPath: ({ home, id }) => join(home, '.pi/agent/sessions/--shop--', `${id}.jsonl`),
  history: ({ id, cwd, turns, transcriptPath }) => ({
    [transcriptPath]: jsonLines([{ type: 'session', version: 3, id, cwd }, ...turns.flatMap(entries)]),
  }),
  accept: (_, stdout) => JSON.parse(stdout || '{}').message?.content ?? '',
};
