import { newcomer, serve } from '@hive-mind/core';
import { resolveProject } from '@hive-mind/shim-core/internal';
import { expect, it, onTestFinished, vi } from 'vitest';
import { box } from '#testing/isolate';
import { folderAt } from '#testing/memory';
import { connect, refusal } from './kit';

function briefing(folder = 'shop') {
  const audience = { ...newcomer(resolveProject(box.folder(folder))), host: 'codex', sessionId: 'new' };
  return serve(folderAt(box.dataDir), { op: 'brief', audience, maxBytes: 6000 })?.text ?? '';
}

it('tells every project who the user is, and one project what is under way', async () => {
  const { call } = await connect();
  await call('set_identity', { name: 'Ada', role: 'Engineer' });
  await call('set_awareness', { category: 'task', content: 'Port the importer' });
  expect(briefing()).toMatch(
    /## About the user\n.*name: Ada\n.*role: Engineer\n## Under way\n.*task: Port the importer\nRead/,
  );
  expect(briefing('other')).toMatch(/role: Engineer\nRead/);
  expect(await (await connect({ folder: 'other' })).call('get_awareness')).toBe('No active awareness items.');
});

it('changes one field at a time, back again too, and leaves no trace of the old', async () => {
  const { call } = await connect();
  await call('set_identity', { name: 'Zanzibar', role: 'Engineer', department: 'Payments' });
  for (const name of ['Ada', 'Grace', 'Ada']) await call('set_identity', { name, department: '' });
  expect(await call('get_identity')).toMatchObject({ name: 'Ada', role: 'Engineer', department: '' });
  expect(box.filesHolding('zanzibar')).toEqual([]);
});

it('stores no secret and no private text', async () => {
  const { call } = await connect();
  const token = `ghp_${'a1B2c3'.repeat(6)}`;
  await call('set_identity', { system_prompt: `Use ${token} <private>zanzibar</private>` });
  await call('set_awareness', { category: 'flag', content: `Rotate ${token}` });
  await call('create_workspace', { name: `w ${token}`, model: token });
  await call('save_memory', { content: `[hm session:${token} src:${token} project:${token}] Hello.` });
  expect(await call('set_awareness', { category: 'flag', content: '<private>x</private>' })).toEqual(
    refusal('no text'),
  );
  expect(briefing()).toContain('Rotate');
  expect([...box.filesHolding('a1B2c3'), ...box.filesHolding('zanzibar')]).toEqual([]);
});

it('briefs on the most pressing items, updates one that is set again, and lets one lapse', async () => {
  const { call } = await connect();
  const set = (content, more) => call('set_awareness', { category: 'task', content, ...more });
  for (const priority of [1, 2, 3, 4, 5]) await set(`job ${priority}`, { priority });
  await set('zanzibar', { priority: 9, ttl_minutes: 5 });
  await set('job 2', { priority: 10 });
  const open = async () => (await call('get_awareness')).map(({ content }) => content);
  expect(await open()).toEqual(['job 2', 'zanzibar', 'job 5', 'job 4', 'job 3', 'job 1']);
  expect(briefing()).not.toContain('job 1');

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 6 * 60_000 });
  onTestFinished(() => void vi.useRealTimers());
  expect(await open()).toHaveLength(5);
  expect(await call('recall_memory', { query: 'zanzibar' })).toEqual([]);
  expect(briefing()).toContain('job 1');
  expect(box.filesHolding('zanzibar')).toEqual([]);
  expect(await call('clear_awareness')).toEqual(refusal('id or a category'));
  expect(await call('clear_awareness', { category: 'task' })).toBe('Cleared 5 awareness items.');
});

it.each([{ paused: true }, { exclude: ['shop'] }, { project_hosts: { shop: ['codex'] } }])(
  'obeys %j at once',
  async (settings) => {
    const { call } = await connect({ host: 'cursor' });
    const item = { category: 'task', content: 'Ship it' };
    await call('set_identity', { name: 'Ada' });
    await call('set_awareness', item);
    box.settings(settings);
    expect(await call('get_identity')).toEqual({ configured: false });
    expect(await call('get_awareness')).toBe('No active awareness items.');
    expect((await call('list_workspaces')).workspaces).toEqual([]);
    for (const tool of ['set_identity', 'set_awareness', 'clear_awareness'])
      expect(await call(tool, item)).toEqual({
        error: expect.stringMatching(/paused|leaves this folder out/),
      });
  },
);

it('carries identity and awareness through export and import, and forget removes them', async () => {
  const { call } = await connect();
  await call('set_identity', { name: 'Ada' });
  const item = await call('set_awareness', {
    category: 'task',
    content: 'Ship it',
    priority: 3,
    ttl_minutes: 60,
  });
  const [file, dataDir] = [box.path('all.jsonl'), box.path('second')];
  box.cli(['export', '--out', file]);
  box.cli(['import', file, '--data-dir', dataDir]);
  const second = await connect({ dataDir });
  expect(await second.call('get_identity')).toEqual(await call('get_identity'));
  expect(await second.call('get_awareness')).toEqual([item]);
  await call('forget_memory', { id: item.frame_id });
  expect(briefing()).not.toContain('Ship it');
});
