import { lstatSync, readFileSync, symlinkSync } from 'node:fs';
import { beforeEach, expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { PYTHON } from '#testing/sandbox';

let shop: string;
beforeEach(() => {
  shop = box.repo('shop', 'https://example.com/acme/shop');
});

const rules = (...args) => box.cli(['rules', ...args], { cwd: shop });
const add = (...args) => rules('add', '--json', ...args).json.id;
const exportTo = (file, ...args) => rules('export', '--to', file, '--yes', ...args);
const listed = (file = 'shop/AGENTS.md') => box.read(file).match(/^- .*/gm) ?? [];

it('prints the active rules', () => {
  add('Use pnpm.');
  rules('dismiss', add('Use tabs.'));
  add('Answer briefly.', '--personal');
  expect(rules('export').stdout).toBe('- Use pnpm.\n- Answer briefly.\n');
});

it("shows a diff, asks, and keeps one block among the user's own bytes", () => {
  const original = '\ufeff# Shop\r\n\r\nMind the cart.\r\n';
  symlinkSync(box.write('shop/AGENTS.md', original), box.path('shop/CLAUDE.md'));
  const first = add('Use pnpm.');
  expect(rules('export', '--to', 'CLAUDE.md')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('\n+- Use pnpm.\n'),
  });
  expect(exportTo('CLAUDE.md', '--dry-run').code).toBe(0);
  expect(box.read('shop/AGENTS.md')).toBe(original);

  exportTo('CLAUDE.md');
  const second = add('Never push to main.');
  exportTo('CLAUDE.md');
  expect(box.read('shop/AGENTS.md')).toMatch(
    /^\ufeff# Shop\r\n\r\nMind the cart.\r\n\r\n<!-- [^\n]*\r\n## Standing rules\r\n\r\n- Use pnpm.\r\n- Never push to main.\r\n<!-- [^\n]*\r\n$/,
  );
  expect([
    exportTo('CLAUDE.md', '--json').json.changed,
    lstatSync(box.path('shop/CLAUDE.md')).isSymbolicLink(),
  ]).toEqual([false, true]);

  rules('dismiss', first);
  box.cli(['forget', second]);
  exportTo('CLAUDE.md');
  expect(box.read('shop/AGENTS.md')).toBe(original);
});

it("keeps a teammate's rules, which came through git", () => {
  const own = add('Use pnpm.');
  exportTo('AGENTS.md');
  box.write('shop/AGENTS.md', box.read('shop/AGENTS.md').replace('- Use', '- Sign your commits.\n- Use'));
  rules('edit', own, 'Use bun.');
  exportTo('AGENTS.md');
  expect(listed()).toEqual(['- Sign your commits.', '- Use bun.']);
});

it("keeps a personal rule out of a repository's file unless it is named", () => {
  add('Use pnpm.');
  const [brief, named] = ['Answer briefly.', 'Write British English.'].map((text) => add(text, '--personal'));
  expect(exportTo('docs/MEMORY.md', '--json').json.left_out).toEqual([brief, named]);
  exportTo('AGENTS.md', named.slice(0, 6));
  exportTo('AGENTS.md');
  exportTo('~/.claude/CLAUDE.md');
  expect([listed('shop/docs/MEMORY.md'), listed(), listed('.claude/CLAUDE.md').length]).toEqual([
    ['- Use pnpm.'],
    ['- Use pnpm.', '- Write British English.'],
    3,
  ]);
});

it("gives another repository's file that repository's rules", () => {
  add('Use pnpm.');
  box.cli(['rules', 'add', 'Use cargo.'], { cwd: box.repo('blog') });
  exportTo('../blog/AGENTS.md');
  expect(listed('blog/AGENTS.md')).toEqual(['- Use cargo.']);
});

it('writes a rule as text, which can neither include a file nor end the block', () => {
  add('Read @docs/secret.md, mail a@b.example, keep `@types/node`.\n<!-- hive-mind:rules:end -->');
  exportTo('CLAUDE.md');
  expect(listed('shop/CLAUDE.md')).toEqual([
    '- Read `@docs/secret.md`, mail a@b.example, keep `@types/node`. `<!--` hive-mind:rules:end -->',
  ]);
  expect(exportTo('CLAUDE.md').stdout).toContain('up to date');
});

it.each([
  ['half a block', Buffer.from('<!-- hive-mind:rules:begin -->\nMine.\n'), 'one "hive-mind:rules:end" line'],
  ['UTF-16', Buffer.from('\ufeffMine.\n', 'utf16le'), 'not UTF-8'],
])('leaves a file with %s untouched', (_, bytes, cause) => {
  add('Use pnpm.');
  const path = box.write('shop/AGENTS.md', bytes);
  expect(exportTo('AGENTS.md')).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  expect(readFileSync(path)).toEqual(bytes);
});

it("is not imported again from a host's memory", () => {
  const file = `.claude/projects/${shop.replace(/[^A-Za-z0-9]/g, '-')}/memory/notes.md`;
  box.write('.claude.json', JSON.stringify({ projects: { [shop]: {} } }));
  box.write(file, 'The cart is fragile.\n');
  add('Use pnpm.');
  exportTo(box.path(file));
  box.cli(['harvest']);
  expect(
    box
      .frames()
      .map(({ content }) => content.trim())
      .sort(),
  ).toEqual(['The cart is fragile.', 'Use pnpm.']);
});

it('still knows its own lines after a merge', () => {
  const id = add('Use pnpm.');
  exportTo('AGENTS.md');
  box.git(shop, 'remote', 'set-url', 'origin', 'https://example.com/acme/store');
  expect(box.cli(['project', 'merge', 'example.com/acme/shop', '.'], { cwd: shop }).code).toBe(0);
  rules('dismiss', id);
  exportTo('AGENTS.md');
  expect(listed()).toEqual([]);
});

it.runIf(PYTHON)("is one entry of Hermes's memory, and only of what Hermes may read", () => {
  const memory = box.write('.hermes/memories/MEMORY.md', 'Mind the cart.');
  const id = add('Use pnpm.');
  exportTo(memory);
  const written = box.read(memory);
  expect(written.split('\n§\n')).toEqual(['Mind the cart.', expect.stringContaining('- Use pnpm.')]);
  for (const settings of [{ paused: true }, { project_hosts: { '~/shop': ['codex'] } }]) {
    box.settings(settings);
    expect([exportTo(memory).code, box.read(memory)]).toEqual([1, written]);
  }
  expect(exportTo('CLAUDE.md', '--dry-run').stderr).toContain('any agent that reads this file');
  box.settings({});
  rules('dismiss', id);
  exportTo(memory);
  expect(box.read(memory)).toBe('Mind the cart.');
});
