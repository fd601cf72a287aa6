import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { quoteForShell } from '@hive-mind/shim-core/internal';
import type { HostFixture, SessionFacts, Turn } from '#testing/host-session';
import { agentDatabase, answer, asked, toolCall } from './openclaw-kit';

const DRIVER = fileURLToPath(new URL('driver.mjs', import.meta.url));
const TELEGRAM_RUN = JSON.parse(readFileSync(new URL('fixtures/telegram-run.json', import.meta.url), 'utf8'));

/** The config of a gateway whose bot answers nobody but its owner. */
export const OWNER_ONLY = {
  commands: { ownerAllowFrom: ['telegram:1001'] },
  channels: { telegram: { dmPolicy: 'allowlist', allowFrom: [1001] } },
};

/** The context of a run that a direct message on Telegram started. */
export const runOf = ({ id, cwd }: SessionFacts, turn?: Turn) => ({
  ...TELEGRAM_RUN,
  sessionId: id,
  workspaceDir: cwd,
  runId: turn?.id,
});

/** The plugin keeps a run's state in memory, so a payload is a list of hooks for one process. */
export const play = (...steps: object[]) => [
  { hook_event_name: 'play', steps: steps.map((step) => ({ gateway: OWNER_ONLY, ...step })) },
];

function messagesOf({ prompt, reply, file, command }: Turn) {
  return [
    asked(prompt),
    file && toolCall('write', { path: file }),
    command && toolCall('exec', { command }),
    reply && answer(reply),
  ]
    .flat()
    .filter(Boolean);
}

export const openClaw: HostFixture = {
  id: 'openclaw',
  program: 'openclaw',
  versionOutput: 'OpenClaw 2026.9.6',
  dropsInjections: true,
  configPath: '.openclaw/openclaw.json',
  foreignConfig: { plugins: { entries: { 'other-tool': { enabled: true } } } },
  ourCommands: (box) => ({
    play: [process.execPath, DRIVER, box.path('.openclaw/extensions/hive-mind/plugin.js')]
      .map((word) => quoteForShell(word))
      .join(' '),
  }),
  start: () => [],
  prompt: (session, turn) =>
    play({
      hook: 'before_prompt_build',
      event: { prompt: turn.prompt, messages: [] },
      context: runOf(session, turn),
      toolContext: { senderIsOwner: true },
    }),
  reply: (session, turn) =>
    play(
      { hook: 'before_agent_run', event: { senderIsOwner: true }, context: runOf(session, turn) },
      {
        hook: 'agent_end',
        event: {
          success: true,
          messages: session.turns.slice(0, session.turns.indexOf(turn) + 1).flatMap(messagesOf),
        },
        context: runOf(session, turn),
      },
    ),
  compact: (session) => play({ hook: 'before_compaction', event: {}, context: runOf(session) }),
  transcriptPath: ({ home, id }) => join(home, '.openclaw/agents', id, 'agent/openclaw-agent.sqlite'),
  history: ({ id, cwd, turns, transcriptPath }) => ({
    [transcriptPath]: agentDatabase([{ id, cwd, messages: turns.flatMap(messagesOf) }]),
  }),
  accept: (_, stdout) =>
    stdout
      .split('\n')
      .filter(Boolean)
      .map((line) => {
        const { prependContext, ...unknown } = JSON.parse(line);
        if (Object.keys(unknown).length > 0) throw new Error(`A hook must not return ${line}`);
        return prependContext;
      })
      .join('\n'),
};
