import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { acquireLock, joinAs, listLocks, releaseLock, withMesh } from '@hive-mind/mesh';
import { resolveProject } from '@hive-mind/shim-core/internal';
import { describe, expect, test } from 'vitest';
import { box } from '#testing/isolate';
import { REPO } from '#testing/sandbox';
import { daysAgo, note, open, shop, spoolTurn } from '../../core/tests/kit';
import { READS, WRITES } from '../src/server/api';
import { get, liveSession, post } from './kit';

const passages = async (params) => (await get('search', params)).hits.map(({ passage }) => passage);

test('the docs list every endpoint', () => {
  const docs = readFileSync(join(REPO, 'docs/console.md'), 'utf8');
  const listed = [...docs.matchAll(/^\| `(GET|POST) ([\w-]+)`/gm)].map(
    ([, method, name]) => `${method} ${name}`,
  );
  const served = [
    ...Object.keys(READS).map((name) => `GET ${name}`),
    ...Object.keys(WRITES).map((name) => `POST ${name}`),
  ];
  expect(listed.sort()).toEqual(served.sort());
});

describe('search', () => {
  test.each([
    ['mig', 'migration'],
    ['migrati', 'migration'],
    ['invoice Migr', 'invoice Migration'],
    ['caf', 'café'],
    ['ledg', 'ledger'],
    ['car', 'car'],
    ['migr ', 'migr '],
    ['zeb', 'zeb'],
  ])('finishes "%s" as "%s"', async (q, query) => {
    spoolTurn('The invoice migration failed at the café', 'A car, a cart and a cart.', {
      files: ['src/ledger.ts'],
    });
    spoolTurn('Zebra crossing', undefined, { cwd: box.folder('other') });
    expect((await get('search', { q, project: shop() })).query).toBe(query);
  });

  test('filters by project, host, date, importance and pin, with or without words', async () => {
    const old = { timestamp: daysAgo(30), sessionId: 'old' };
    spoolTurn('Kiwi one', undefined, { timestamp: daysAgo(3) });
    spoolTurn('Kiwi two', undefined, { source: 'cursor', timestamp: daysAgo(2) });
    spoolTurn('Kiwi three', undefined, { cwd: box.folder('blog'), timestamp: daysAgo(1) });
    const [rule] = spoolTurn('Never peel a kiwi', undefined, old);
    await post('pin', { id: rule.id, pinned: true });

    expect(await passages({})).toEqual(['Kiwi three', 'Kiwi two', 'Kiwi one', 'Never peel a kiwi']);
    for (const q of ['', 'kiwi']) {
      expect(await passages({ q, project: box.path('blog') })).toEqual(['Kiwi three']);
      expect(await passages({ q, host: 'cursor' })).toEqual(['Kiwi two']);
      expect(await passages({ q, since: daysAgo(4), before: daysAgo(2.5) })).toEqual(['Kiwi one']);
      expect(await passages({ q, importance: 'important' })).toEqual(['Never peel a kiwi']);
      expect(await passages({ q, pinned: true })).toEqual(['Never peel a kiwi']);
      expect(await passages({ q, limit: 2 })).toHaveLength(2);
    }
    expect((await get('search', { q: 'peeling' })).hits[0].words).toEqual(['peel']);
  });

  test.each(['"', "' OR 1 --", 'a* NEAR(b', '\0', '%', '日本', '§x'])('takes %j as text', async (q) => {
    spoolTurn('Something else');
    expect(await passages({ q })).toEqual([]);
  });

  test.each([{ limit: 201 }, { limit: 0 }, { since: 'May' }, { q: 'x'.repeat(501) }, { hots: 'codex' }])(
    'refuses %o, and names the parameter',
    async (params) => {
      const [name] = Object.keys(params);
      expect(await get('search', params)).toEqual({ status: 400, error: expect.stringContaining(name) });
    },
  );
});

describe('sessions', () => {
  test('each prompt has exactly what was injected, and why, until that is forgotten', async () => {
    note(open(), 'Deploys go out on Tuesdays');
    const [, answer] = spoolTurn(
      'Why does the webhook retry twice?',
      'The webhook retries since Stripe gets a 504.',
    );
    for (const topic of ['fonts', 'icons', 'tables'])
      spoolTurn(`Fix ${topic}`, 'Done.', { sessionId: topic });
    const session = liveSession('claude-code', 'now');
    const briefing = await session.start();
    const recalled = await session.turn('Thanks', 'Welcome.');
    const other = liveSession('codex', 'later');
    const injected = await other.turn('What did we find about the Stripe webhook retries?', 'A timeout.');
    const linesOf = (text) => text.split('\n').filter((line) => line.startsWith('- ['));

    const [start, thanks] = (await get('session', { host: 'claude-code', id: 'now' })).entries;
    expect(start.kind).toBe('briefing');
    expect(start.told.map(({ line }) => line)).toEqual(linesOf(briefing));
    expect([recalled, thanks.told]).toEqual([undefined, []]);
    expect(await get('explain', { id: thanks.frame.id })).toMatchObject({ injects: false });

    const told = async () => (await get('session', { host: 'codex', id: 'later' })).entries[0].told;
    expect((await told()).map(({ line }) => line)).toEqual(linesOf(injected));
    const { words, match } = (await told()).find(({ id }) => id === answer.id);
    expect(words).toEqual(['Stripe', 'webhook', 'retries']);
    expect(match.score).toBeGreaterThanOrEqual(match.bar);

    await post('forget', { ids: [answer.id] });
    expect(JSON.stringify(await told())).not.toMatch(/[ "]504\b/);
  });

  test('a long session comes a window at a time, and the list a page at a time', async () => {
    const frames = Array.from(
      { length: 9 },
      (_, at) => spoolTurn(`Step ${at}`, undefined, { timestamp: daysAgo(9 - at) })[0],
    );
    spoolTurn('Elsewhere', undefined, { source: 'cursor', sessionId: 'a/b?c', timestamp: daysAgo(20) });
    const steps = async (name, params) =>
      (await get(name, { limit: 3, ...params })).entries.map(({ frame }) => frame.content.at(-1)).join('');
    expect(await steps('session', { host: 'codex', id: 'past' })).toBe('678');
    expect(await steps('session', { host: 'codex', id: 'past', offset: 1 })).toBe('123');
    expect(await steps('conversation', { id: frames[4].id })).toBe('345');
    expect(await get('session', { host: 'cursor', id: 'past' })).toMatchObject({ status: 422 });

    const ids = async (params) =>
      (await get('sessions', params)).sessions.map(({ session_id }) => session_id);
    expect(await ids({})).toEqual(['past', 'a/b?c']);
    expect(await ids({ host: 'cursor' })).toEqual(['a/b?c']);
    expect(await ids({ before: frames[8].metadata.timestamp_iso })).toEqual(['a/b?c']);
  });

  test('a note stands alone, with its correction', async () => {
    const memory = open();
    const [id] = ['Deploys go out on Tuesdays', 'Unrelated'].map((text) => note(memory, text));
    await post('correct', { id, text: 'Deploys go out on Mondays' });
    expect((await get('conversation', { id })).entries).toMatchObject([
      { frame: { id }, corrections: [{ content: 'Deploys go out on Mondays', host: 'console' }] },
    ]);
    expect(await post('correct', { id, text: ' ' })).toMatchObject({ status: 422 });
  });
});

describe('health', () => {
  test('turns are counted by day and host', async () => {
    spoolTurn('One', 'Reply');
    spoolTurn('Two', 'Reply', { source: 'cursor', timestamp: daysAgo(2) });
    spoolTurn('Too old', 'Reply', { timestamp: daysAgo(3) });
    const { days } = await get('activity', { days: 3 });
    expect(days.map(({ turns }) => turns)).toEqual([{ cursor: 1 }, {}, { codex: 1 }]);
  });

  test('the pulse changes when memory does, and not when it is read', async () => {
    const [prompt] = spoolTurn('One');
    await get('search');
    const before = await get('pulse');
    for (const name of ['overview', 'search', 'sessions', 'activity']) await get(name);
    expect(await get('pulse')).toEqual(before);
    await post('pin', { id: prompt.id, pinned: true });
    expect(await get('pulse')).not.toEqual(before);
  });
});

describe('mesh', () => {
  const inMesh = (work) => withMesh(box.dataDir, resolveProject(shop()), work);

  test('a click on a lock that has ended does not release its next holder’s', async () => {
    const { id } = inMesh((mesh) => {
      const lock = acquireLock(mesh, joinAs(mesh, 'ann'), 'port:3000');
      releaseLock(mesh, joinAs(mesh, 'ann'), 'port:3000');
      acquireLock(mesh, joinAs(mesh, 'bob'), 'port:3000');
      return lock;
    });
    expect(await post('release-lock', { project: shop(), id })).toMatchObject({ status: 422 });
    expect(inMesh(listLocks)).toMatchObject([{ holder: 'bob' }]);
    expect((await get('mesh', { project: shop() })).peers.map(({ name }) => name)).toEqual(['ann', 'bob']);
  });

  test('the settings that close the mesh close it here too', async () => {
    inMesh((mesh) => joinAs(mesh, 'ann'));
    for (const settings of [{ mesh: false }, { paused: true }]) {
      box.settings(settings);
      expect(await post('create-task', { project: shop(), title: 'Fix it' })).toMatchObject({ status: 422 });
    }
  });
});

test('rules are those of one project and the personal ones, and a refusal changes none', async () => {
  spoolTurn('Always use cents.', 'I will.');
  const [other] = spoolTurn('Never use floats.', 'I will not.', { cwd: box.folder('blog') });
  const project = shop();
  await post('add-rule', { project: 'personal', text: 'Answer briefly.' });
  const { rules } = await get('rules', { project });
  expect(rules.map(({ text }) => text)).toEqual(['Answer briefly.', 'Always use cents.']);

  const refusals = [
    await get('rule', { project, id: other.id }),
    await post('dismiss-rules', { project, ids: [rules[0].id, 'nosuchrule'] }),
    await post('edit-rule', { project, id: rules[1].id, text: ' ' }),
    await post('add-rule', { project, text: '<private>Use floats.</private>' }),
  ];
  expect(refusals.map(({ status }) => status)).toEqual([422, 422, 400, 422]);
  expect(await get('rules', { project })).toEqual({ rules });
});
