import { cpSync, renameSync, rmSync } from 'node:fs';
import { expect, it } from 'vitest';
import { answering, SCRIPT } from '#testing/answering';
import { contents, harvest } from '#testing/harvest';
import { HostSession, jsonLines } from '#testing/host-session';
import { box } from '#testing/isolate';
import { builtCommand } from '#testing/sandbox';
import { claudeCode } from '../packages/claude-code-hooks/tests/fixture';
import { session, shop } from '../packages/mesh/tests/kit';

const cli = (...args) => box.cli(args, { cwd: shop() });

const yesterday = new Date(Date.now() - 86_400_000);
const projects = () => [...new Set(box.frames().map(({ project }) => project))];
const commit = () => box.git(shop(), 'commit', '--allow-empty', '--quiet', '-m', 'Begin');

function claudeHistory(at = yesterday) {
  const host = new HostSession(box, claudeCode, {}, shop());
  Object.assign(host.begin('We decided on walrus pricing.'), { reply: 'Noted.', at });
  host.saveHistory();
}

function codexHistory(repository_url) {
  const [timestamp, cwd] = [yesterday.toISOString(), shop()];
  const lines = [
    {
      type: 'session_meta',
      timestamp,
      payload: { id: 's', cwd, timestamp, cli_version: '0.116.0', git: { repository_url } },
    },
    {
      type: 'event_msg',
      timestamp,
      payload: { type: 'user_message', message: 'We decided on walrus pricing.' },
    },
    { type: 'event_msg', timestamp, payload: { type: 'task_complete', last_agent_message: 'Noted.' } },
  ];
  box.write('.codex/sessions/2026/01/01/rollout-s.jsonl', jsonLines(lines));
}

function cloneB() {
  const origin = box.repo('origin');
  box.git(origin, 'commit', '--allow-empty', '--quiet', '-m', 'Begin');
  rmSync(shop(), { recursive: true });
  box.git(box.home, 'clone', '--quiet', origin, 'shop');
  box.git(shop(), 'remote', 'set-url', 'origin', 'git@example.com:b/shop.git');
}

it.each([
  ['https://example.com/a/shop.git', 'example.com/a/shop'],
  ['https://example.com/b/shop', 'example.com/b/shop'],
])('history that names the remote %s is filed under it', (url, project) => {
  cloneB();
  codexHistory(url);
  harvest();
  expect(projects()).toEqual([project]);
});

it('history from before a checkout began is kept apart, until the printed command merges it', async () => {
  cloneB();
  claudeHistory();
  const [line] = /hive-mind project merge .*/.exec(cli('harvest').stdout);
  expect(await session().start()).not.toContain('walrus');
  expect(
    box.run(line.replace('hive-mind', `node ${builtCommand('hive-mind-cli')}`), [], { shell: true }).code,
  ).toBe(0);
  expect(await session().start()).toContain('walrus');
});

it.skipIf(!SCRIPT).each(['y', ''])('set-up asks whose that history is, and takes "%s"', async (answer) => {
  cloneB();
  claudeHistory();
  const { screen } = await answering(box, 'setup', ['y', 'n', 'y', answer]);
  const isMerged = answer === 'y';
  expect(screen).toContain('Is it of that same repository');
  expect(screen.includes('project merge')).toBe(!isMerged);
  expect((await session().start()).includes('walrus')).toBe(isMerged);
});

it("history that is kept apart is under the host limit of today's repository", () => {
  cloneB();
  claudeHistory();
  harvest();
  box.settings({
    agents_search_all_projects: true,
    project_hosts: { 'example.com/b/shop': ['claude-code'] },
  });
  const recall = ['mcp', 'call', 'recall_memory', '--args', '{"query": "walrus", "scope": "all"}'];
  const finds = (host) =>
    box.cli([...recall, '--host', host], { cwd: box.folder('other') }).stdout.includes('pricing');
  expect([finds('claude-code'), finds('codex')]).toEqual([true, false]);
});

it('history is filed by its folder if nothing says when the checkout began, or if the folder is older than it', () => {
  box.repo('shop', 'git@example.com:b/shop.git');
  claudeHistory();
  harvest();
  claudeHistory(new Date());
  box.run(
    'git',
    ['-c', 'user.name=T', '-c', 'user.email=t@example.com', 'commit', '--allow-empty', '-m', 'Begin'],
    {
      cwd: shop(),
      env: { GIT_COMMITTER_DATE: new Date(Date.now() + 60_000).toISOString() },
    },
  );
  harvest();
  expect([projects(), contents().length]).toEqual([['example.com/b/shop'], 4]);
});

it.each([
  ['with no commit', () => box.repo('shop')],
  ['with a commit', () => [box.repo('shop'), commit()]],
  ['with a remote', () => box.repo('shop', 'git@example.com:b/shop.git')],
])('a new repository %s inherits nothing from the folder that was at its path', async (_, begin) => {
  cli('remember', 'We decided on walrus pricing.');
  cli('task', 'create', 'Carry out what we decided.', '--peer', 'ann');
  rmSync(shop(), { recursive: true });
  begin();
  expect(cli('task', 'list').stdout).toContain('No task');
  expect(await session('cursor').prompt('What about walrus pricing?')).not.toContain('decided');
  cli('remember', 'Something new.');
  expect(await session().start()).toMatch(/^(?!.*decided).*Something new/s);
});

it('a folder keeps its memory when it becomes a repository, and when it is restored from a backup', async () => {
  box.repo('shop');
  box.run(
    'git',
    ['-c', 'user.name=T', '-c', 'user.email=t@example.com', 'commit', '--allow-empty', '-m', 'Begin'],
    {
      cwd: shop(),
      env: { GIT_COMMITTER_DATE: yesterday.toISOString() },
    },
  );
  cli('remember', 'We decided on walrus pricing.');
  renameSync(shop(), box.path('backup'));
  cpSync(box.path('backup'), box.path('shop'), { recursive: true });
  expect(await session().start()).toContain('walrus');
});
