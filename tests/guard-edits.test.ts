import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { HostSession, install } from '#testing/host-session';
import { box } from '#testing/isolate';
import { claudeCode } from '../packages/claude-code-hooks/tests/fixture';
import { codex } from '../packages/codex-hooks/tests/fixture';
import { cursor } from '../packages/cursor-hooks/tests/fixture';
import { gemini } from '../packages/gemini-hooks/tests/fixture';

const WARNING = { systemMessage: expect.stringContaining('walrus has locked src') };
const NOTICE = expect.stringContaining('another peer has locked');
const injected = (hookEventName) => ({ hookSpecificOutput: { hookEventName, additionalContext: NOTICE } });
const byPath = (file_path) => ({ tool_input: { file_path } });
const byPatch = (file) => ({
  tool_name: 'apply_patch',
  tool_input: { command: `*** Begin Patch\n*** Update File: ${file}\n*** End Patch\n` },
});
const QUESTION = {
  hookSpecificOutput: {
    ...injected('PreToolUse').hookSpecificOutput,
    permissionDecision: 'ask',
    permissionDecisionReason: WARNING.systemMessage,
  },
};

const GUARDS = [
  [claudeCode, byPath, { PreToolUse: QUESTION }],
  [codex, byPatch, { PreToolUse: { ...WARNING, ...injected('PreToolUse') } }],
  [gemini, byPath, { BeforeTool: WARNING, AfterTool: injected('AfterTool') }],
  [cursor, byPath, { postToolUse: { additional_context: NOTICE } }],
].map(([fixture, inputFor, answers]) => ({ id: fixture.id, fixture, inputFor, answers }));

describe('install --guard-edits', () => {
  it.each(GUARDS)('warns $id of a lock, and comes off exactly', ({ id, fixture, inputFor, answers }) => {
    const original = JSON.stringify(fixture.foreignConfig, null, 2);
    box.write(fixture.configPath, original);
    install(box, fixture);
    const unguarded = box.read(fixture.configPath);
    const shop = box.repo('shop');
    const session = new HostSession(box, fixture, install(box, fixture, '--guard-edits'), shop);
    box.cli(['lock', 'acquire', box.folder('shop/src'), '--peer', 'walrus'], { cwd: shop });

    const [payload] = fixture.prompt(session, session.begin(''));
    for (const [hook_event_name, answer] of Object.entries(answers)) {
      const edit = (file) => session.run({ ...payload, hook_event_name, ...inputFor(join(shop, file)) });
      expect(edit('src/cart.js').json).toEqual(answer);
      expect(edit('README.md')).toEqual({ code: 0, stdout: '', stderr: '' });
    }

    install(box, fixture, '--no-guard-edits');
    expect(box.read(fixture.configPath)).toBe(unguarded);
    box.command(`${id}-hooks`, ['uninstall']);
    expect(box.read(fixture.configPath)).toBe(original);
  });

  it('asks no question of a Claude Code that nobody attends', () => {
    const shop = box.repo('shop');
    const session = new HostSession(box, claudeCode, install(box, claudeCode, '--guard-edits'), shop);
    box.cli(['lock', 'acquire', 'src', '--peer', 'walrus'], { cwd: shop });
    const edit = {
      hook_event_name: 'PreToolUse',
      session_id: session.id,
      cwd: shop,
      ...byPath('src'),
    };
    const unasked = { ...WARNING, ...injected('PreToolUse') };
    expect(session.run({ ...edit, permission_mode: 'bypassPermissions' }).json).toEqual(unasked);
    expect(session.run(edit, { env: { CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' } }).json).toEqual(unasked);
  });

  it('is kept by a later install of a plugin, which has no entry to show it', () => {
    const hooks = (...args) => box.command('opencode-hooks', args);
    hooks('install', '--guard-edits');
    hooks('install');
    expect(hooks('status', '--json').json.variants).toEqual(['guardEdits']);
  });
});
