import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  acceptClaudeOutput,
  type HostFixture,
  inClaudeSession,
  jsonLines,
  samples,
} from '#testing/host-session';

export const sample = samples(import.meta.url, inClaudeSession);

function records(turn) {
  const event = (payload) => ({
    timestamp: turn.at.toISOString(),
    type: 'event_msg',
    payload: { turn_id: turn.id, ...payload },
  });
  const completed = (item) => event({ type: 'item_completed', item });
  return [
    event({ type: 'task_started' }),
    completed({ type: 'UserMessage', content: [{ type: 'text', text: turn.prompt }] }),
    turn.file && completed({ type: 'FileChange', id: 'edit', changes: { [turn.file]: { type: 'add' } } }),
    turn.command &&
      completed({ type: 'CommandExecution', id: 'run', command: ['/bin/bash', '-lc', turn.command] }),
    turn.reply &&
      completed({
        type: 'AgentMessage',
        phase: 'final_answer',
        content: [{ type: 'Text', text: turn.reply }],
      }),
  ].filter(Boolean);
}

/** Stands in for the user's review under /hooks. */
function approve(box) {
  const path = box.path('.codex/hooks.json');
  const tables = Object.entries(JSON.parse(box.read(path)).hooks).flatMap(([event, groups]) =>
    groups.map(({ hooks: [{ command, timeout = 600 }] }, index) => {
      const name = event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
      const identity = `{"event_name":"${name}","hooks":[{"async":false,"command":${JSON.stringify(command)},"timeout":${timeout},"type":"command"}]}`;
      return `[hooks.state.${JSON.stringify(`${path}:${name}:${index}:0`)}]\ntrusted_hash = "sha256:${createHash('sha256').update(identity).digest('hex')}"\n`;
    }),
  );
  const toml = box.path('.codex/config.toml');
  const untrusted = existsSync(toml) ? box.read(toml).replace(/^\[hooks\.state\..*\n.*\n/gm, '') : '';
  box.write(toml, untrusted + tables.join(''));
}

export const codex: HostFixture = {
  id: 'codex',
  program: 'codex',
  versionOutput: 'codex-cli 0.177.3',
  configPath: '.codex/hooks.json',
  foreignConfig: { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'other-tool' }] }] } },
  start: (session) => [sample('session-start.startup', session)],
  prompt: (session, turn) => [
    sample('user-prompt-submit', session, { turn_id: turn.id, prompt: turn.prompt }),
  ],
  reply: (session, turn) => [
    sample('stop', session, { turn_id: turn.id, last_assistant_message: turn.reply }),
  ],
  compact: (session) => [sample('pre-compact.auto', session), sample('session-start.compact', session)],
  transcriptPath: ({ home, id }) =>
    join(home, '.codex/sessions/2026/01/01', `rollout-2026-01-01T00-00-00-${id}.jsonl`),
  history: ({ id, cwd, turns, transcriptPath }) => ({
    [transcriptPath]: jsonLines([
      { type: 'session_meta', payload: { id, cwd, source: 'vscode' } },
      ...turns.flatMap(records),
    ]),
  }),
  accept: (event, stdout) => acceptClaudeOutput(['SessionStart', 'UserPromptSubmit'], event, stdout),
  approve,
};
