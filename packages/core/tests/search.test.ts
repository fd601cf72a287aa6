import { rmSync } from 'node:fs';
import { resolveProject } from '@hive-mind/shim-core/internal';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { catchUp } from '../src/open-memory';
import { found, note, open, shop, spoolTurn } from './kit';

it.each([
  ['我们决定用缓存加速登录流程', '缓存'],
  ['我们决定用缓存加速登录流程', '缓'],
  ['ログイン処理にキャッシュを使う', 'キャッシュ'],
  ['ログイン処理にキャッシュを使う', 'ｷｬｯｼｭ'],
  ['로그인에 캐시를 사용한다', '캐시'],
  ['用Redis做缓存', 'redis'],
  ['Rename the café menu', 'cafe'],
  ['Rename the cafe menu', 'CAFE\u0301'],
  ['Кэш для входа', 'кэш'],
  ['call getUserById first', 'get_user_by_id'],
  ['call get_user_by_id first', 'getuserbyid'],
  ['the HTTPServer class', 'server'],
  ['see src/auth/login.ts', 'src/auth/login.ts'],
  ['see src/auth/login.ts', 'login'],
  ['the pre-edit hook', 'pre-edit'],
  ['on the queue', 'queued'],
  ['we are caching sessions', 'cached session'],
  ["I don't like it", "don't"],
  ['a " mark', '"'],
  ['try NEAR(a b)', 'NEAR('],
  ['select * from', '*'],
])('finds %j by %j', (text, query) => {
  spoolTurn('Something else entirely.');
  spoolTurn(text, undefined, { sessionId: 'other' });
  expect(found(open(), query)).toEqual([text]);
});

it('finds a reply by a file that it edited or a command that it ran', () => {
  spoolTurn('Go.', 'Finished.', { files: ['src/billing/prorate.ts'], commands: ['pnpm migrate'] });
  expect([found(open(), 'prorate'), found(open(), 'migrate')]).toEqual([['Finished.'], ['Finished.']]);
});

it('puts a rare word above a common one', () => {
  for (let index = 0; index < 400; index++)
    spoolTurn(`invoice number ${index}`, undefined, { sessionId: `s${index}` });
  spoolTurn('the proration rule', undefined, { timestamp: '2020-01-01T00:00:00Z' });
  expect(found(open(), 'invoice proration')[0]).toBe('the proration rule');
});

it('takes any query as text, and finds any text by itself', () => {
  const memory = open();
  const syntax = fc.constantFrom(
    '"',
    "'",
    '*',
    '(',
    ')',
    'NEAR',
    'AND',
    'OR',
    'NOT',
    '-',
    '^',
    ':',
    '{',
    '}',
    '+',
    '%',
    '_',
    '\\',
    '\0',
    ' ',
    '\ud800',
  );
  const query = fc
    .array(fc.oneof(syntax, fc.string({ unit: 'binary' }), fc.string()))
    .map((parts) => parts.join(''));
  let run = 0;
  fc.assert(
    fc.property(query, (text) => {
      const cwd = box.path(`project-${run++}`);
      const [frame] = spoolTurn(`x ${text}`, undefined, { cwd });
      expect(found(memory, text, cwd).length).toBeLessThanOrEqual(1);
      expect(found(memory, frame.content, cwd)).toEqual([frame.content]);
    }),
    { numRuns: 200 },
  );
});

it('sees personal notes from every project', () => {
  const memory = open();
  note(memory, 'I like tabs.', { personal: true });
  note(memory, 'This shop uses tabs.');
  expect(found(memory, 'tabs', box.folder('other'))).toEqual(['I like tabs.']);
});

it('keeps the memory when a remote is added, once', () => {
  const memory = open();
  box.repo('shop');
  note(memory, 'Before the remote.');
  box.git(shop(), 'remote', 'add', 'origin', 'https://example.com/acme/shop');
  expect(found(memory, 'remote')).toEqual(['Before the remote.']);
  catchUp(memory, resolveProject(shop()));

  rmSync(shop(), { recursive: true });
  expect(found(memory, 'remote', box.repo('shop', 'https://example.com/stranger/shop'))).toEqual([]);
  expect(found(memory, 'remote', box.repo('moved', 'git@example.com:acme/shop.git'))).toEqual([
    'Before the remote.',
  ]);
});

it('gives a clone nothing of the folder that stood at its path', () => {
  const memory = open();
  note(memory, 'Of the old folder.');
  rmSync(shop(), { recursive: true });
  box.git(box.repo('upstream'), 'commit', '--allow-empty', '-m', 'first');
  box.git(box.home, 'clone', 'upstream', 'shop');
  expect(found(memory, 'folder')).toEqual([]);
});
