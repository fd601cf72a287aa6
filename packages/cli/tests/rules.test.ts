import { expect, it } from 'vitest';
import { box } from '#testing/isolate';

const cli = (...args) => box.cli(args, { cwd: box.folder('shop') });
const json = (...args) => cli(...args, '--json').json;

it('adds, lists, edits, dismisses and accepts a rule, by the start of its id', () => {
  const { id } = json('rules', 'add', 'Use pnpm here.');
  expect(json('rules').rules).toMatchObject([
    { id, text: 'Use pnpm here.', status: 'active', author: 'user', sources: [id], trigger: null },
  ]);

  const edited = json('rules', 'edit', id.slice(0, 8), 'Use pnpm 9 here.').id;
  expect(json('rules', '--all').rules).toMatchObject([
    { id: edited, status: 'active' },
    { id, status: 'replaced' },
  ]);

  cli('rules', 'dismiss', edited.slice(0, 8));
  expect(json('rules').rules).toEqual([]);
  expect(cli('briefing').stdout).not.toContain('pnpm');
  cli('rules', 'accept', edited);
  expect(cli('briefing').stdout).toMatch(/## Standing rules and preferences\n.*Use pnpm 9 here/);
});

it('changes nothing if one id is unknown, and reviews only at a terminal', () => {
  const { id } = json('rules', 'add', 'Use pnpm here.');
  expect(cli('rules', 'dismiss', id, 'nonesuch')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('nonesuch'),
  });
  expect(json('rules').rules).toMatchObject([{ status: 'active' }]);
  expect(cli('rules', 'review')).toMatchObject({ code: 1, stderr: expect.stringContaining('terminal') });
});

it('keeps rules and corrections when a project moves to a store of its own, and back', () => {
  json('rules', 'add', 'Use pnpm here.');
  const [copy] = json('remember', 'Mind that the staging database runs on port 5433.').ids;
  const [wrong] = json('remember', 'The staging database runs on port 5433.').ids;
  const [right] = json('correct', wrong, 'The staging database runs on port 6543.').ids;
  json('forget', wrong);
  for (const flags of [[], ['--undo']]) {
    expect(json('project', 'isolate', ...flags).moved).toBe(3);
    expect(json('rules').rules).toMatchObject([{ text: 'Use pnpm here.' }]);
    expect(json('recall', '5433').hits).toMatchObject([{ id: right }, { id: copy, replaced_by: right }]);
  }
});

it('lets a rule replace one of a project that is merged with its own', () => {
  box.cli(['rules', 'add', 'Always use Redis.'], { cwd: box.folder('old') });
  const { id } = json('rules', 'add', 'Use Valkey instead of Redis.');
  json('project', 'merge', box.path('old'));
  expect(json('rules').rules).toMatchObject([{ id }]);
});

it('brings a dismissed rule back when the user saves its words as one again', () => {
  const { id } = json('rules', 'add', 'Use pnpm here.');
  cli('rules', 'dismiss', id);
  cli('remember', 'Use pnpm here.', '--importance', 'critical');
  expect(json('rules').rules).toMatchObject([{ id, status: 'active' }]);
});
