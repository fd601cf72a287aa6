import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { connect, refusal } from '../../mcp-server/tests/kit';

const CLOSED = refusal('agents_search_all_projects');

const reads = (workspace?) => [
  ['search_entities', { query: '', workspace }],
  ['get_page', { slug: 'project', workspace_id: workspace }],
  ['search_wiki', { workspace_id: workspace }],
];
const writes = (workspace?) => [
  ['save_entity', { type: 'concept', name: 'Planted', workspace }],
  ['create_relation', { source_id: 1, target_id: 2, relation_type: 'owns', workspace }],
  ['cleanup_entities', { mode: 'remove_noise', workspace }],
  ['compile_wiki', { concepts: ['Planted'], workspace_id: workspace }],
];
const answers = ({ call }, calls) => Promise.all(calls.map(([name, args]) => call(name, args)));

async function apiProject() {
  const api = await connect({ folder: 'api', host: 'codex' });
  for (const content of ['Sessions are in Redis.', 'Locks are in Redis.'])
    await api.call('save_memory', { content });
  return api;
}

it("keeps another project's graph and wiki closed, and opens a linked one for reading alone", async () => {
  const [redis] = await (await apiProject()).call('search_entities', { query: 'redis' });
  const shop = await connect();
  expect(JSON.stringify(await answers(shop, [...reads(), ['compile_health']]))).not.toMatch(/redis/i);
  expect(await answers(shop, [...reads('api'), ...writes('api')])).toEqual(Array(7).fill(CLOSED));
  const { id } = await shop.call('save_entity', { type: 'person', name: 'Grace' });
  expect(
    await shop.call('create_relation', { source_id: id, target_id: redis.id, relation_type: 'owns' }),
  ).toEqual(refusal('No entity'));

  box.settings({ linked_projects: { '~/api': ['~/shop'] } });
  for (const answer of await answers(shop, reads('api'))) expect(JSON.stringify(answer)).toContain('Redis');
  expect(await answers(shop, writes('api'))).toEqual(Array(4).fill(CLOSED));
});

it.each([
  ['a pause', { paused: true }],
  ['a limit to another host', { project_hosts: { api: ['cursor'] } }],
])('gives and takes nothing under %s', async (_, settings) => {
  const api = await apiProject();
  box.settings(settings);
  const paused = refusal('paused');
  expect(await answers(api, [...reads(), ['compile_health']])).toEqual([[], paused, [], paused]);
  expect(await answers(api, writes())).toEqual(Array(4).fill(paused));
  expect(box.filesHolding('Planted')).toEqual([]);
});

it("wipes the graph only with the user's permission, and only this project's", async () => {
  const [api, shop] = [await apiProject(), await connect()];
  await shop.call('save_entity', { type: 'person', name: 'Grace' });
  expect(await api.call('cleanup_entities', { mode: 'wipe_all' })).toEqual(refusal('agents_bulk_wipe'));
  box.settings({ agents_bulk_wipe: true });
  expect(await api.call('cleanup_entities', { mode: 'wipe_all' })).toMatchObject({ entities_deleted: 1 });
  expect(await api.call('search_entities', { query: '' })).toEqual([]);
  expect(await api.call('recall_memory', { query: 'redis' })).toHaveLength(2);
  expect(await shop.call('search_entities', { query: '' })).toHaveLength(1);
});

it('redacts what an agent saves, and forgets it as any memory', async () => {
  const { call } = await connect();
  const key = `ghp_${'a1B2'.repeat(9)}`;
  const saved = await call('save_entity', {
    type: 'concept',
    name: `Zanzibar ${key}`,
    properties: { token: key },
  });
  await call('compile_wiki');
  expect([JSON.stringify(saved).includes(key), box.filesHolding(key)]).toEqual([false, []]);
  expect(box.filesHolding('zanzibar').length).toBeGreaterThan(1);
  await call('forget_memory', { id: saved.frames[0] });
  expect(box.filesHolding('zanzibar')).toEqual([]);
});

it('bounds a long list of entities, and gives a long page in parts', async () => {
  const { call } = await connect();
  for (let count = 0; count < 60; count++)
    await call('save_memory', {
      content: `Module ${count} is \`run_${count}()\` in src/part${count}.ts. ${'Long words go on. '.repeat(20)}`,
    });
  const hits = await call('search_entities', { query: '', limit: 200 });
  expect([hits.length, hits[0].relations.length, hits.at(-1).truncated]).toEqual([120, 1, true]);
  expect(JSON.stringify(hits).length).toBeLessThan(30_000);

  const first = await call('get_page', { slug: 'project' });
  const rest = await call('get_page', { slug: 'project', offset: first.next_offset });
  expect([first.markdown.length, rest.next_offset]).toEqual([16_000, undefined]);
  expect((first.markdown + rest.markdown).match(/Module \d+/g)).toHaveLength(60);
  expect(await call('get_page', { slug: '../../config.json' })).toEqual(refusal('no such page'));
});
