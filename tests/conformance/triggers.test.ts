import { renameSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { HostSession, install } from '#testing/host-session';
import { box } from '#testing/isolate';
import { claudeCode } from '../../packages/claude-code-hooks/tests/fixture';
import { codex } from '../../packages/codex-hooks/tests/fixture';
import { copilot } from '../../packages/copilot-hooks/tests/fixture';
import { cursor } from '../../packages/cursor-hooks/tests/fixture';
import { gemini } from '../../packages/gemini-hooks/tests/fixture';
import { qwen } from '../../packages/qwen-hooks/tests/fixture';

const RULE = 'Use pnpm here, never npm.';
const SILENT = { code: 0, stdout: '', stderr: '' };
const WORDS = expect.stringContaining(RULE);
const DENIED = {
  hookSpecificOutput: {
    hookEventName: 'PreToolUse',
    permissionDecision: 'deny',
    permissionDecisionReason: WORDS,
  },
};
const HOSTS = [
  [claudeCode, 'PreToolUse', 'Bash', DENIED],
  [codex, 'PreToolUse', 'Bash', DENIED],
  [gemini, 'BeforeTool', 'run_shell_command', { decision: 'deny', reason: WORDS }],
  [cursor, 'preToolUse', 'Shell', { permission: 'deny', agent_message: WORDS }],
  [copilot, 'PreToolUse', 'Bash', DENIED],
  [qwen, 'PreToolUse', 'run_shell_command', DENIED],
].map(([fixture, event, tool, denial]) => ({ id: fixture.id, fixture, event, tool, denial }));

const rules = (...args) => box.command('hive-mind', ['rules', ...args], { cwd: box.path('shop') });
const addRule = (...flags) =>
  rules('add', RULE, '--command', 'npm install', '--yes', '--json', ...flags).json.id;

/** Our commands that the host would run for this tool. */
function hooksFor({ fixture, event }, tool) {
  const groups = JSON.parse(box.read(fixture.configPath)).hooks[event] ?? [];
  return groups
    .filter(({ matcher }) => new RegExp(matcher).test(tool))
    .flatMap((group) => group.hooks ?? group);
}

function begin(host = HOSTS[0], cwd = box.repo('shop')) {
  const session = new HostSession(box, host.fixture, install(box, host.fixture), cwd);
  const [payload] = host.fixture.prompt(session, session.begin(''));
  const run = (command, fields = {}) => {
    const call = {
      ...payload,
      hook_event_name: host.event,
      tool_name: host.tool,
      tool_input: { command },
      ...fields,
    };
    return box.run(hooksFor(host, host.tool)[0].command, [], { shell: true, input: JSON.stringify(call) });
  };
  return { session, run, isStopped: (...args) => run(...args).stdout.includes(RULE) };
}

it.each(HOSTS)('stops $id once, and again after a compaction', (host) => {
  const { session, run, isStopped } = begin(host);
  expect(hooksFor(host, host.tool)).toEqual([]);
  addRule();
  expect(run('echo npm install')).toEqual(SILENT);
  expect(run('cd web && CI=1 npm install').json).toMatchObject(host.denial);
  expect(run('npm install')).toEqual(SILENT);
  session.compact();
  expect(isStopped('npm install')).toBe(true);
  expect(rules('--json').json.rules[0].trigger).toEqual({ command: 'npm install', block: false, fired: 2 });
});

it("holds an action in another folder of Cursor's workspace to that folder's rules", () => {
  const [blog, shop] = [box.repo('blog'), box.repo('shop')];
  const { isStopped } = begin(HOSTS[3], blog);
  addRule('--block');
  const runsIn = (cwd) => isStopped('npm install', { workspace_roots: [blog, shop], cwd });
  expect([blog, shop].map(runsIn)).toEqual([false, true]);
});

it('says that an import brought a trigger', () => {
  box.repo('shop');
  addRule();
  box.cli(['export', '--out', box.path('all.jsonl')]);
  const env = { HIVE_MIND_DATA_DIR: box.path('other') };
  expect(box.cli(['import', box.path('all.jsonl')], { env }).stderr).toContain(
    '1 rule that can stop an action',
  );
});

it('says how hints are turned off in a host that has them unasked', () => {
  const { stdout, stderr } = box.command('hive-mind', [
    'install',
    'claude-code',
    '--force',
    '--no-failure-hints',
  ]);
  expect(stdout + stderr).toContain('config set failure_hints false');
});

describe('a trigger', () => {
  it('is set only once the user has seen what it does, and agreed', () => {
    const { session } = begin();
    session.prompt('Add the parser.');
    session.reply('Added.', { command: 'sudo npm install acorn' });
    const config = box.read(claudeCode.configPath);
    const { code, stderr } = rules('add', RULE, '--command', 'npm install');
    expect(code).toBe(2);
    expect(stderr).toMatch(/fired 1 time, in 1 session:\n {2}sudo npm install acorn\n.*Claude Code/);
    expect([box.read(claudeCode.configPath), rules('--json').json.rules]).toEqual([config, []]);
  });

  it('stops each subagent once, or every time with --block, until it is removed', () => {
    const { isStopped } = begin();
    const id = addRule();
    const byAgent = (agent_id) => isStopped('npm install', { agent_id });
    expect([undefined, 'a', 'a', 'b', undefined].map(byAgent)).toEqual([true, true, false, true, false]);
    rules('trigger', id, '--command', 'npm install', '--block', '--yes');
    expect(['a', 'a'].map(byAgent)).toEqual([true, true]);
    rules('trigger', id, '--remove');
    expect(byAgent('c')).toBe(false);
  });

  it('stays in its project unless it is personal', () => {
    box.repo('shop');
    const { isStopped } = begin(HOSTS[0], box.repo('blog'));
    addRule();
    expect(isStopped('npm install')).toBe(false);
    addRule('--personal');
    expect(isStopped('npm install')).toBe(true);
  });

  it('follows its rule through an edit, and ends with it', () => {
    const { run, isStopped } = begin();
    const { id } = rules('edit', addRule('--block'), `${RULE} Really.`, '--json').json;
    expect(run('npm install').stdout).toContain('Really.');
    rules('dismiss', id);
    expect(isStopped('npm install')).toBe(false);
    rules('accept', id);
    expect(isStopped('npm install')).toBe(true);
    box.cli(['forget', id, '--yes'], { cwd: box.path('shop') });
    expect(run('npm install').stdout).not.toContain('Really.');
  });

  it('outlasts words in a conversation, and follows a correction', () => {
    const { session, run, isStopped } = begin();
    const id = addRule('--block');
    session.turn('From now on, use npm instead of pnpm.', 'Noted.');
    expect(rules('--json').json.rules.find((rule) => rule.id === id)).toMatchObject({
      status: 'replaced',
      trigger: { block: true },
    });
    expect(isStopped('npm install')).toBe(true);
    box.cli(['correct', id, 'Always use pnpm 9 here.'], { cwd: box.path('shop') });
    expect(run('npm install').stdout).toContain('Always use pnpm 9 here.');
    expect(isStopped('npm install')).toBe(false);
  });

  it('is beyond the reach of tools, even while its rule is dismissed', () => {
    const { isStopped } = begin();
    rules('dismiss', addRule('--block'));
    const before = box.frames();
    box.settings({ agents_bulk_wipe: true });
    const call = (tool, args) =>
      box.cli(['mcp', 'call', tool, '--args', JSON.stringify(args)], { cwd: box.path('shop') }).json.isError;
    expect([
      ...before.map(({ id }) => call('forget_memory', { id })),
      call('cleanup_frames', { mode: 'wipe_all' }),
    ]).toEqual([true, true, true, true]);
    expect([box.frames(), isStopped('npm install')]).toEqual([before, false]);
    expect(rules('add', RULE).stderr).toContain('Stops `npm install`, every time.');
  });

  it('is listed and removed where a project has the same words as a personal rule', () => {
    const { isStopped } = begin();
    const personal = addRule('--block', '--personal');
    rules('add', RULE);
    const [{ id, trigger }] = rules('--json').json.rules;
    expect(trigger).toMatchObject({ block: true });
    expect(rules('trigger', id, '--remove').stderr).toContain(`rules trigger ${personal} --remove`);
    expect(isStopped('npm install')).toBe(true);
    box.cli(['rules', 'trigger', personal, '--remove']);
    box.cli(['forget', '--match', 'stops nothing', '--yes']);
    expect(isStopped('npm install')).toBe(false);
  });

  it('covers a new file in another worktree', () => {
    const { isStopped } = begin();
    addRule('--block', '--path', 'src/generated/**');
    box.git(box.path('shop'), 'commit', '--allow-empty', '-m', 'Begin');
    box.git(box.path('shop'), 'worktree', 'add', '../shop-2');
    box.repo('blog');
    expect(['shop-2', 'blog'].map((name) => isStopped(`touch ../${name}/src/generated/a.ts`))).toEqual([
      true,
      false,
    ]);
  });

  it('adds no hook that the user has refused, and says when it stops nothing', () => {
    begin();
    install(box, claudeCode, '--no-guard-rules');
    expect(rules('add', RULE, '--command', 'npm', '--yes').stderr).toContain('--no-guard-rules');
    expect(hooksFor(HOSTS[0], 'Bash')).toEqual([]);
    box.cli(['pause']);
    expect([rules().stderr, box.cli(['status']).stdout]).toEqual(
      Array(2).fill(expect.stringContaining('stop nothing while hive-mind is paused')),
    );
  });

  it('shares one process with the edit guard', () => {
    begin();
    addRule('--path', 'package-lock.json');
    install(box, claudeCode, '--guard-edits');
    const hooks = hooksFor(HOSTS[0], 'Edit');
    expect(hooks).toHaveLength(1);
    const edit = {
      hook_event_name: 'PreToolUse',
      session_id: 's',
      cwd: box.path('shop'),
      tool_name: 'Edit',
      tool_input: { file_path: 'package-lock.json' },
    };
    expect(box.run(hooks[0].command, [], { shell: true, input: JSON.stringify(edit) }).json).toEqual(DENIED);
  });

  it('lets the action go ahead when the store is broken, which only a match finds out', () => {
    const { run } = begin();
    addRule('--block');
    const [store, aside] = [join(box.dataDir, 'global.mind'), box.path('aside.db')];
    renameSync(store, aside);
    box.write(store, 'This is no database. '.repeat(500));
    const errors = () => box.command('hive-mind', ['status']).stdout;
    expect([run('ls'), run('echo npm install')]).toEqual([SILENT, SILENT]);
    expect(errors()).not.toContain('went ahead');
    expect(run('npm install')).toEqual(SILENT);
    rmSync(store);
    renameSync(aside, store);
    expect(errors()).toContain('A rule could not be checked, so the action went ahead');
  });

  it('is reported when its host gave up on the hook', () => {
    begin();
    addRule();
    const mark = join(box.dataDir, 'logs/claude-code.1.checking');
    box.write(mark, '');
    utimesSync(mark, new Date(), new Date(Date.now() - 120_000));
    expect(box.command('hive-mind', ['status']).stdout).toContain('the hook did not finish in time');
  });
});
