import { rmSync, truncateSync, utimesSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { contents, harvest } from '#testing/harvest';
import { HostSession, install, jsonLines } from '#testing/host-session';
import { box } from '#testing/isolate';
import { claudeCode } from '../packages/claude-code-hooks/tests/fixture';
import { codex } from '../packages/codex-hooks/tests/fixture';

const PORT = 'The staging ledger database listens on port 6543, behind pgbouncer.';
const shop = () => box.folder('my shop');
const slugged = (folder, name) => `.claude/projects/${folder.replace(/[^a-zA-Z0-9]/g, '-')}/${name}`;
const listProjects = (...folders) =>
  box.write('.claude.json', JSON.stringify({ projects: Object.fromEntries(folders.map((f) => [f, {}])) }));
const passages = () => box.frames().filter(({ kind }) => kind === 'passage');
const texts = () => passages().map(({ content }) => content);
const filed = () => Object.fromEntries(passages().map((p) => [p.content.split('\n').at(-1), p.project]));
const ago = (hours) => new Date(Date.now() - hours * 3_600_000);

function remember(text, name = 'MEMORY.md', folder = shop()) {
  listProjects(folder);
  return box.write(slugged(folder, `memory/${name}`), text);
}

/** One prompt, with no answer yet. */
function transcript(cwd, content, at = new Date()) {
  const prompt = { type: 'user', sessionId: 's1', promptId: 'p1', cwd, timestamp: at, message: { content } };
  return box.write(slugged(cwd, 's1.jsonl'), jsonLines([{ type: 'summary' }, prompt]));
}

describe("Claude Code's memory", () => {
  it("is stored once, as its agent's, and follows the file", () => {
    const topic = (body) => `---\nname: Staging\nmetadata:\n  type: project\n---\n${body}\n`;
    const path = remember(topic(PORT), 'staging.md');
    expect([harvest('--dry-run').added, harvest('--source', 'codex').added, contents()]).toEqual([1, 0, []]);
    expect(harvest().sources).toMatchObject([{ source: 'claude-code', added: 1 }]);
    expect(box.frames()).toMatchObject([
      {
        content: `Staging\n\n${PORT}`,
        host: 'claude-code',
        author: 'agent',
        project: shop(),
        labels: { mirror_of: 'staging.md' },
      },
    ]);
    expect(harvest()).toMatchObject({ added: 0, duplicates: 1 });

    box.write(path, topic('It has moved.'));
    harvest('--dry-run');
    expect(contents()).toEqual([`Staging\n\n${PORT}`]);
    expect([harvest().added, contents()]).toEqual([1, ['Staging\n\nIt has moved.']]);
    box.write(path, '');
    expect([harvest().errors, contents()]).toEqual([0, []]);
    box.write(path, topic(PORT));
    expect(harvest().added).toBe(1);
    rmSync(box.path('.claude'), { recursive: true });
    expect([harvest().errors, contents()]).toEqual([0, []]);
  });

  it('is recalled by other hosts alone, and is never a rule or the end of a session', () => {
    remember(`From now on, always use pnpm. ${PORT}`);
    harvest();
    const told = (fixture) => {
      const session = new HostSession(box, fixture, install(box, fixture), shop());
      return [session.start(), session.prompt('Which port does the staging ledger database listen on?')];
    };
    expect(told(codex)).toEqual(['', expect.stringMatching(/claude-code \w+\] note: .*6543/)]);
    expect(told(claudeCode).join()).not.toMatch(/\b6543\b/);
  });

  it("finds its folder from a transcript, or from a subfolder's repository, and is otherwise kept apart", () => {
    const [talked, repo] = [box.folder('api.v2'), box.repo('blog', 'https://example.com/acme/blog')];
    const long = box.folder(`${'deep/'.repeat(40)}end`);
    transcript(talked, 'Hello.');
    remember('Talked.', 'MEMORY.md', talked);
    remember('Repo.', 'MEMORY.md', repo);
    remember('Lost.', 'MEMORY.md', box.path('gone'));
    box.write(`${slugged(long, '').slice(0, '.claude/projects/'.length + 200)}-1x2y/memory/a.md`, 'Long.');
    listProjects(box.folder('blog/src'), long);
    harvest();
    expect(filed()).toEqual({
      'Talked.': talked,
      'Repo.': 'example.com/acme/blog',
      'Long.': long,
      'Lost.': 'source:claude-code',
    });
    box.settings({ exclude: ['~/blog'] });
    harvest();
    expect(filed()).toEqual({ 'Talked.': talked, 'Long.': long });
  });

  it('stays out if an excluded folder has the same slug', () => {
    remember(PORT);
    listProjects(shop(), box.folder('my/shop'));
    box.settings({ exclude: ['~/my/shop'] });
    expect(harvest()).toMatchObject({ added: 0, skipped: 1 });
  });

  it('is left alone by a harvest of another config folder, or of a named file', () => {
    remember(PORT);
    harvest();
    box.cli(['harvest'], { env: { CLAUDE_CONFIG_DIR: box.folder('other') } });
    harvest(box.write('notes.md', '# Notes\n\nMine.'));
    expect(texts()).toContain(PORT);
  });

  it('keeps the passages of a file that cannot be read', () => {
    const path = remember(PORT);
    harvest();
    truncateSync(path, 33 * 2 ** 20);
    expect([harvest().problems, contents()]).toEqual([[expect.stringContaining('over 32 MB')], [PORT]]);
  });

  it("follows the file in a project's own store", () => {
    const repo = box.repo('vault');
    expect(box.cli(['project', 'isolate'], { cwd: repo }).code).toBe(0);
    const path = remember(PORT, 'MEMORY.md', repo);
    expect([harvest().added, harvest().added, box.filesHolding('pgbouncer')]).toEqual([1, 0, []]);
    rmSync(path);
    harvest();
    expect(contents()).toEqual([]);
  });
});

describe('what was kept out of memory', () => {
  it('stays out if it was private, even once the transcript is deleted', () => {
    const said = transcript(shop(), 'Log in. <private>The code is zulu-44718305</private>');
    const path = remember('Logging in takes zulu-44718305.\n\n<private>Lupus.</private>', 'zulu.md');
    harvest();
    expect(texts()).toEqual(['Logging in takes [private].']);
    rmSync(said);
    box.write(path, 'Signing in takes zulu-44718305.');
    harvest();
    expect(texts()).toEqual(['Signing in takes [private].']);
    expect(['zulu', 'lupus'].flatMap((word) => box.filesHolding(word))).toEqual([]);
  });

  it('stays out if only a hook saw that it was private', () => {
    new HostSession(box, claudeCode, install(box, claudeCode), shop()).prompt('Hi <private>zulu</private>');
    remember('The word is zulu.');
    harvest();
    expect(texts()).toEqual(['The word is [private].']);
  });

  it('stays out if it was forgotten, when its list grows or its file is renamed', () => {
    const path = remember(`- ${PORT}\n`);
    harvest();
    box.cli(['forget', passages()[0].id, '--yes']);
    expect(harvest().added).toBe(0);
    rmSync(path);
    remember(`- Tests need Docker.\n- ${PORT}\n- Use pnpm.\n`, 'renamed.md');
    expect([harvest().added, harvest().added]).toEqual([1, 0]);
    expect(texts()).toEqual(['- Tests need Docker.\n\n- Use pnpm.']);
  });

  it('stays out if it was written under pause, which takes nothing else away', () => {
    const path = remember('# Old\n\nKept.\n\n# Older\n\nDropped.');
    harvest();
    box.settings({ pauses: [[ago(3), ago(1)]] });
    utimesSync(box.write(path, '# Old\n\nKept.\n\n# New\n\nWalrus.'), ago(2), ago(2));
    expect([harvest().skipped, texts()]).toEqual([1, ['Old\n\nKept.']]);
  });

  it.each(['paused', 'forgotten'])('stays out if it was made from a session that was %s', (fate) => {
    const said = transcript(shop(), 'About the walrus.', ago(49));
    utimesSync(said, ago(49), ago(49));
    remember('---\noriginSessionId: s1\n---\nWalrus.', 'a.md');
    remember('---\noriginSessionId: s2\n---\nOtter.', 'b.md');
    if (fate === 'paused') box.settings({ pauses: [[ago(50), ago(48)]] });
    else {
      expect(harvest().added).toBe(3);
      box.cli(['forget', '--session', 's1', '--yes']);
    }
    harvest();
    expect(contents()).toEqual(['Otter.']);
    rmSync(said);
    expect(harvest().added).toBe(0);
  });
});

describe("Codex's memories", () => {
  const write = (name, text) => box.write(`.codex/memories/${name}`, text);
  const group = (fact, appliesTo, ...folders) =>
    [
      '# Task Group: Work\n',
      `applies_to: cwd=${appliesTo}; reuse_rule=safe here\n`,
      '### rollout_summary_files\n',
      ...folders.map((cwd) => `- rollout_summaries/a.md (cwd=${cwd}, rollout_path=/r.jsonl, thread_id=t1)`),
      `\n## Reusable knowledge\n\n${fact}\n\n`,
    ].join('\n');

  function writeAll() {
    const [blog, client] = [box.folder('blog'), box.folder('client')];
    const groups = [
      group('Shop.', shop(), shop()),
      group('Prose.', '`~/blog` and its worktrees'),
      group('Trailing.', `${shop()} checkout family`),
      group('Unnamed.', 'release workflow', blog),
      group('Mixed.', `${shop()}, ${client}`, client, shop()),
      group('Anywhere.', 'any workflow'),
    ];
    write('MEMORY.md', groups.join('').replaceAll('\n', '\r\n'));
    write(
      'memory_summary.md',
      "v1\n\n## User Profile\n\nTerse.\n\n## What's in Memory\n\n### client\n\nIndex.",
    );
    write(
      'rollout_summaries/a.md',
      `thread_id: t1\nupdated_at: 2026-03-01T09:30:00+00:00\nrollout_path: /r.jsonl\ncwd: ${client}\n\n# Audit\n\nClient.\n`,
    );
    write('skills/release/SKILL.md', '---\nname: release\n---\nSkill.');
    write('raw_memories.md', '# Raw Memories\n\nDraft.');
    const placed = { 'Shop.': shop(), 'Prose.': blog, 'Trailing.': shop(), 'Unnamed.': blog };
    return { placed, client };
  }

  it('go to the folder that each part names, and else to every project', () => {
    const { placed, client } = writeAll();
    expect([harvest().added, harvest().added]).toEqual([9, 0]);
    expect(filed()).toEqual({
      ...placed,
      'Mixed.': shop(),
      'Client.': client,
      'Anywhere.': 'personal',
      'Terse.': 'personal',
      'Skill.': 'personal',
    });
    expect(passages()).toContainEqual(
      expect.objectContaining({
        host: 'codex',
        content: 'Audit\n\nClient.',
        created_at: '2026-03-01T09:30:00.000Z',
      }),
    );
    write('MEMORY.md', group('Shop.', client));
    harvest();
    expect(passages().filter(({ labels }) => labels.mirror_of === 'MEMORY.md')).toMatchObject([
      { project: client },
    ]);
  });

  it.each([
    ['exclude', () => ['~/client'], false],
    ['allow', () => ['~/my shop', '~/blog'], false],
    ['project_hosts', () => ({ [box.path('client')]: ['codex'] }), true],
  ])('carry nothing out of a project that "%s" closes', (setting, value, keepsItsOwn) => {
    const { placed, client } = writeAll();
    harvest();
    box.settings({ [setting]: value() });
    harvest();
    expect(filed()).toEqual({ ...placed, ...(keepsItsOwn && { 'Client.': client }) });
  });

  it("mask the private words of Codex's sessions", () => {
    new HostSession(box, codex, {}, shop()).unseenTurn('Note this: <private>lupus</private>', 'Noted.');
    write('memory_summary.md', 'v1\n\nThe user has lupus.');
    harvest();
    expect(texts()).toEqual(['The user has [private].']);
  });
});
