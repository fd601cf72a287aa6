import { expect, it } from 'vitest';
import { box } from '#testing/isolate';

const cli = (...args) => box.cli(args, { cwd: box.folder('shop') });

it('keeps graph, wiki and vault up to date from cron, and stops exporting when told', () => {
  expect(cli('compile-wiki').stdout).toContain('no memory to make a wiki from');
  cli('remember', 'Sessions are in Redis.');
  expect(cli('cognify', '--json').json).toMatchObject({ framesScanned: 1, entitiesCreated: 1 });
  const exported = cli('compile-wiki', '--obsidian', '~/vault', '--concept', 'sessions', '--json');
  expect(exported.json).toMatchObject({ pagesCreated: 8, skipped: [] });

  cli('remember', 'Locks are in Redis.');
  const { code, json, stderr } = box.cli(['maintenance', '--cognify', '--compact', '--wiki', '--json']);
  expect([code, stderr]).toEqual([0, '']);
  expect(json).toMatchObject({ merged: 0, cognify: { framesScanned: 1 }, wiki: { pagesCreated: 2 } });
  expect(box.filesHolding('Locks are in', box.path('vault'))).toHaveLength(2);

  expect(cli('compile-wiki', '--unlink', '~/vault').code).toBe(0);
  expect(box.files(box.path('vault'))).toEqual([]);
});

it('refuses wrong usage with 2, and what does not exist with 1', () => {
  const file = box.write('notes.md', 'Mine.');
  const tries = [
    ['cognify', '--limit', 'many'],
    ['compile-wiki', '--obsidian', file],
    ['compile-wiki', '--project', 'nowhere'],
    ['compile-wiki', '--unlink', 'never'],
  ];
  expect(tries.map((args) => cli(...args).code)).toEqual([2, 2, 1, 1]);
});
