import { describe, expect, it } from 'vitest';
import { HostSession, install } from '#testing/host-session';
import { box } from '#testing/isolate';
import { builtCommand } from '#testing/sandbox';
import { connect } from '../../mcp-server/tests/kit';
import { claudeCode, sample } from './fixture';

const NOTE = 'We decided that refunds are approved in the quokka queue.';
const QUESTION = 'Where are refunds approved?';
const shop = () => box.folder('shop');
const prompts = () => box.frames().filter(({ role }) => role === 'user');
const timestamp = '2026-07-27T09:34:44.196Z';

function limitShop() {
  box.cli(['remember', NOTE], { cwd: shop() });
  box.settings({ project_hosts: { [shop()]: ['claude-code'] } });
}

/** Opens a session through Claude Code's hooks, and gives what was injected. */
function ask(commands, fields, envOf = (_id) => ({})) {
  const session = new HostSession(box, claudeCode, commands, shop());
  session.options = { env: envOf(session.id) };
  return session.fire([
    sample('session-start.startup', session, fields),
    sample('user-prompt-submit', session, { prompt: QUESTION, ...fields }),
  ]);
}

describe.each([
  ['installed hooks', () => install(box, claudeCode)],
  [
    "a marketplace plugin's hooks",
    () => {
      const entry = builtCommand('claude-code-hooks').replace(/[^\\/]+$/, 'bin/hive-mind-hook.cjs');
      const command = (script) => `"${process.execPath}" "${entry}" claude-code ${script}`;
      return { SessionStart: command('session-start'), UserPromptSubmit: command('user-prompt-submit') };
    },
  ],
])('through %s', (_, setUp) => {
  it.each([
    ['devin', { cwd: undefined, transcript_path: undefined }, () => ({ DEVIN_PROJECT_DIR: shop() })],
    // It was started from a session of Claude Code's.
    ['devin', {}, () => ({ DEVIN_PROJECT_DIR: shop(), CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: 'outer' })],
    ['vscode', { timestamp, transcript_path: '/storage/7a/GitHub.copilot-chat/transcripts/1.jsonl' }],
    ['continue', {}, () => ({ CONTINUE_PROJECT_DIR: shop() })],
    ['unknown', { timestamp }],
    ['unknown', { transcript_path: '/home/dev/.other/sessions/shop/1.json' }],
  ])('%s is stored as that, and gets no project that is limited to Claude Code: %j', (host, fields, env) => {
    const commands = setUp();
    limitShop();
    expect(ask(commands, fields, env)).toBe('');
    expect(prompts()).toMatchObject([{ host, project: shop() }]);
    box.settings({ project_hosts: { [shop()]: [host] } });
    expect(ask(commands, fields, env)).toContain('quokka');
  });

  it('Claude Code is itself, even when Devin started it', () => {
    const commands = setUp();
    limitShop();
    expect(ask(commands, {}, (id) => ({ DEVIN_PROJECT_DIR: shop(), CLAUDE_CODE_SESSION_ID: id }))).toContain(
      'quokka',
    );
    expect(prompts()).toMatchObject([{ host: 'claude-code' }]);
  });
});

it('keeps apart two sessions of another agent that number their turns alike', () => {
  const commands = install(box, claudeCode);
  for (const _ of [1, 2]) ask(commands, { prompt_id: '1' }, () => ({ DEVIN_PROJECT_DIR: shop() }));
  expect(prompts()).toHaveLength(2);
});

it.each([
  ['claude-code', true],
  ['Visual Studio Code', false],
  ['devin-cli', false],
  ['cursor-vscode', false],
])(
  "Claude Code's server gives the client %s the limited project and the warm path: %s",
  async (name, isGiven) => {
    limitShop();
    const { call } = await connect({ host: 'claude-code', name });
    const recalled = await call('recall_memory', { query: 'refunds' });
    const told = await call('prompt_hook', { session_id: 's', cwd: shop(), prompt: QUESTION }).catch(String);
    expect([recalled, told].map((answer) => JSON.stringify(answer).includes('quokka'))).toEqual([
      isGiven,
      isGiven,
    ]);
  },
);
