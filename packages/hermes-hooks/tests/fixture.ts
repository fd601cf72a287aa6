import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { quoteForShell } from '@hive-mind/shim-core/internal';
import type { HostFixture } from '#testing/host-session';
import { IS_WINDOWS, PYTHON } from '#testing/sandbox';
import { assistant, toolCall, user, writeSession } from './hermes-state';

const quoted = (path) => (IS_WINDOWS ? `"${path}"` : quoteForShell(path));
const compacted = new WeakSet();

/** Hook calls that one Hermes process makes, for `driver.py`. */
export const payload = (name, { id, cwd, home }, calls) => ({
  hook_event_name: name,
  cwd,
  home: join(home, '.hermes'),
  calls: calls.map((call) => ({ session_id: id, ...call })),
});

const toolsOf = ({ file, command }) =>
  [file && ['write_file', { path: file }], command && ['terminal', { command }]].filter(Boolean);

export const hermes: HostFixture = {
  id: 'hermes',
  program: 'hermes',
  versionOutput: 'Hermes Agent v0.19.0 (2026.7.20)',
  configPath: '.hermes/config.yaml',
  foreignConfig: { plugins: { enabled: ['other-tool'] } },
  ourCommands(box) {
    const driver = fileURLToPath(new URL('driver.py', import.meta.url));
    const command = [PYTHON, '-B', driver, box.path('.hermes/plugins/hive-mind')].map(quoted).join(' ');
    return { on_session_start: command, pre_llm_call: command, post_llm_call: command };
  },
  start: (session) => [payload('on_session_start', session, [{ event: 'on_session_start' }])],
  prompt: (session, { id, prompt }) => [
    payload('pre_llm_call', session, [
      {
        event: 'pre_llm_call',
        turn_id: id,
        user_message: prompt,
        conversation_history: compacted.has(session) ? [user('[CONTEXT COMPACTION] So far.')] : [],
      },
    ]),
  ],
  reply: (session, turn) => [
    payload(
      'post_llm_call',
      session,
      [
        ...toolsOf(turn).map(([tool_name, args]) => ({ event: 'post_tool_call', tool_name, args })),
        { event: 'post_llm_call', user_message: turn.prompt, assistant_response: turn.reply },
        { event: 'on_session_end' },
      ].map((call) => ({ turn_id: turn.id, ...call })),
    ),
  ],
  // No hook tells of it. The next prompt's history does.
  compact(session) {
    compacted.add(session);
    return [];
  },
  transcriptPath: ({ home }) => join(home, '.hermes/state.db'),
  history({ id, cwd, turns, transcriptPath }) {
    const messages = turns.flatMap((turn) =>
      [
        user(turn.prompt),
        ...toolsOf(turn).map(([name, args]) => toolCall(name, args)),
        ...(turn.reply ? [assistant(turn.reply)] : []),
      ].map((message) => ({ ...message, timestamp: turn.at.getTime() / 1000 })),
    );
    writeSession(transcriptPath, { id, cwd }, messages);
    return {};
  },
  accept: (_, stdout) => stdout,
};
