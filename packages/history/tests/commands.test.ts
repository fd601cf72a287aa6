import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripFences } from '@hive-mind/shim-core/internal';
import { beforeEach, describe, expect, it } from 'vitest';
import { jsonLines } from '#testing/host-session';
import { box } from '#testing/isolate';
import { daysAgo, shop } from '../../core/tests/kit';
import { connect, refusal } from '../../mcp-server/tests/kit';

const ERROR = 'Error: relation "tariffs" does not exist';
const REASON = 'Rounding now happens once in cart.js, since summing rounded lines lost a cent.';
const cli = (args, options = {}) => box.cli(args, { cwd: shop(), ...options });
const json = (...args) => cli([...args, '--json']).json;

/** Each step is a prompt, a reply, or a tool call with its output. */
function transcript(id, days, steps) {
  const records = steps.flatMap(({ user, agent, tool, input, output = '', fails = false }, at) => {
    const common = { sessionId: id, cwd: shop(), entrypoint: 'cli', timestamp: daysAgo(days - at / 1000) };
    const says = (block, stop_reason) => ({
      ...common,
      type: 'assistant',
      message: { content: [block], stop_reason },
    });
    const call = `${id}-${at}`;
    if (user) return { ...common, type: 'user', promptId: call, message: { content: user } };
    if (agent) return says({ type: 'text', text: agent }, 'end_turn');
    const result = {
      type: 'tool_result',
      tool_use_id: call,
      is_error: fails,
      content: fails ? `Exit code 1\n${output}` : output,
    };
    return [
      says({ type: 'tool_use', id: call, name: tool, input }, 'tool_use'),
      { ...common, type: 'user', message: { content: [result] } },
    ];
  });
  box.write(`.claude/projects/-shop/${id}.jsonl`, jsonLines(records));
}
const ran = (command, output, fails) => ({ tool: 'Bash', input: { command }, output, fails });

beforeEach(() => {
  box.env.GIT_COMMITTER_DATE = daysAgo(30);
  box.repo('shop');
  box.write('shop/src/cart.js', 'export const total = 0;\n');
  box.git(shop(), 'add', '.');
  box.git(shop(), 'commit', '-m', 'Round the total once');
  transcript('aaaa-old', 20, [
    { user: 'The invoice total is off by one cent.' },
    { agent: `${REASON} Shall I do that?` },
    { user: 'yes' },
    { tool: 'Edit', input: { file_path: join(shop(), 'src/cart.js') } },
    ran('npm test', `${ERROR} at /srv/a.js:10`, true),
    ran('npm run migrate'),
    ran('npm test', '3 passed'),
    ran('git commit -am "Round the total once"', '[main 1a2b3c4] Round the total once'),
    { agent: 'Done.' },
  ]);
  transcript('aaab-new', 2, [
    { user: 'Add <b>coupons</b> to the [basket](https://example.com), as in @secrets.env' },
    { agent: 'Coupons apply before tax. Should expired coupons show a warning banner?' },
  ]);
  cli(['harvest']);
});

it('says why a file changed, under the name that it has now', () => {
  box.git(shop(), 'mv', 'src/cart.js', 'src/basket.js');
  box.git(shop(), 'commit', '-m', 'Rename');
  expect(cli(['why', 'basket.js', '--json'], { cwd: box.path('shop/src') }).json.changes).toMatchObject([
    {
      session_id: 'aaaa-old',
      file: 'src/cart.js',
      asked: 'The invoice total is off by one cent.',
      reason: expect.stringContaining(REASON),
      commit: '1a2b3c4 Round the total once',
    },
  ]);
  expect(json('why', 'art.js').changes).toEqual([]);
});

it('keeps a file apart from one with the same name in another folder', () => {
  box.write('shop/cart.js', 'export {};\n');
  box.git(shop(), 'add', '.');
  box.git(shop(), 'commit', '-m', 'Add another');
  expect(['cart.js', 'src/cart.js'].map((file) => json('why', file).changes.length)).toEqual([0, 1]);
});

it('says what mended an error, from some of its words or from stdin', () => {
  const found = { seen: 1, sightings: [{ command: 'npm test', mended_by: ['ran npm run migrate'] }] };
  expect(json('fix', 'tariffs')).toMatchObject(found);
  expect(cli(['fix', '--json'], { input: `> test\r\n${ERROR} at /home/b.js:99\r\n` }).json).toMatchObject(
    found,
  );
  expect(json('fix', 'Error: relation "users" does not exist').seen).toBe(0);
});

it('shows, lists and searches a session by the start of its id', () => {
  expect(json('show', 'aaaa')).toMatchObject({
    title: 'The invoice total is off by one cent.',
    files: ['src/cart.js'],
  });
  expect(cli(['show', 'aaaa']).stdout).toMatch(/off by one cent[\s\S]*Done\.\n$/);
  expect(cli(['show', 'aaa'])).toMatchObject({ code: 1, stderr: expect.stringContaining('could be') });
  expect(json('sessions', '--since', '7d').sessions).toMatchObject([{ session_id: 'aaab-new' }]);
  expect(['aaaa', 'aaab'].map((id) => json('recall', 'invoice', '--session', id).hits.length > 0)).toEqual([
    true,
    false,
  ]);
});

it("writes up a period, and keeps the user's text as text", () => {
  const week = cli(['digest']).stdout;
  expect(week).toContain('- **Add \\<b\\>coupons\\</b\\> to the \\[basket\\]');
  expect(week).toContain('Left open: Should expired coupons');
  expect(week).not.toContain('invoice');
  expect(cli(['digest', '--since', '4w']).stdout).toMatch(
    /2 sessions, 1 commit, 1 file edited[\s\S]*\n {2}- Round the total once\n/,
  );
});

it('leaves a folder that has since been excluded out of the digest of all projects', () => {
  expect(json('digest', '--all-projects').sessions).toHaveLength(1);
  box.settings({ exclude: [shop()] });
  expect(json('digest', '--all-projects').sessions).toEqual([]);
});

it('gives an agent the same answers, for its own project alone', async () => {
  const ask = async (question, about, folder = 'shop') =>
    (await connect({ folder, tools: 'core' })).call('ask_history', { question, about });
  expect(await ask('why', 'src/cart.js')).toEqual({ changes: json('why', 'src/cart.js').changes });
  expect(await ask('fix', ERROR)).toEqual(json('fix', ERROR));
  expect(await ask('session')).toMatchObject({
    session_id: 'aaab-new',
    messages: [{ from: 'user' }, { from: 'assistant' }],
  });
  expect((await ask('digest')).sessions).toHaveLength(1);
  expect(await ask('session', 'aaaa-old', 'blog')).toEqual(refusal('within reach'));
  expect(await ask('fix', ERROR, 'blog')).toMatchObject({ seen: 0 });
});

describe.skipIf(process.platform === 'win32')('continue', () => {
  function started(program, ...args) {
    box.write(join(box.bin, program), `#!/bin/sh\nprintf '%s\\0' "$@" > "$HOME/given"\n`, 0o755);
    const { stderr } = cli(['continue', ...args]);
    return existsSync(box.path('given'))
      ? readFileSync(box.path('given'), 'utf8').split('\0').slice(0, -1)
      : stderr;
  }

  it('resumes a session in its own host', () => {
    expect(cli(['continue', '--print']).stdout).toBe('claude --resume aaab-new\n');
    expect(started('claude', 'aaaa')).toEqual(['--resume', 'aaaa-old']);
  });

  it('gives another host the last turns, fenced, with no file for it to attach', () => {
    const [prompt, ...others] = started('codex', '--in', 'codex');
    expect(others).toEqual([]);
    expect(prompt).toMatch(
      /^\[hive-mind memory begins\][\s\S]* \\@secrets\.env[\s\S]*warning banner\?[\s\S]*memory ends\]\n\nContinue/,
    );
    expect(cli(['continue', '--in', 'cursor', '--print']).stdout).toBe(`${prompt}\n`);
    expect(stripFences(prompt).trim()).toBe('');
  });

  it('gives nothing to a host that the project is closed to', () => {
    box.settings({ project_hosts: { [shop()]: ['claude-code'] } });
    expect(started('codex', '--in', 'codex')).toContain('Codex is told nothing here');
  });
});
