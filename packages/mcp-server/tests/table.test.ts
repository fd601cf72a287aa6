// Driven by the tables, so a tool or resource that has no example here fails.

import { FEATURES } from '@hive-mind/cli';
import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { toolsOf } from '../src/call-tool';
import { RESOURCES } from '../src/resources';
import { connect } from './kit';

const text = expect.any(String);
const number = expect.any(Number);
const CHATS = JSON.stringify([
  {
    uuid: 'c1',
    chat_messages: [
      {
        uuid: 'm1',
        created_at: '2026-01-01T00:00:00Z',
        sender: 'human',
        text: 'Invoices are numbered by year.',
      },
    ],
  },
]);

/** The tools of hive-mind 0.4, with their arguments. `*` marks one that its clients always send. */
const REFERENCE = {
  save_memory: 'content* importance source workspace',
  recall_memory: 'query* limit workspace scope profile',
  search_entities: 'query* type limit workspace',
  save_entity: 'type* name* properties workspace',
  create_relation: 'source_id* target_id* relation_type* confidence properties workspace',
  get_identity: '',
  set_identity: 'name role department personality capabilities system_prompt',
  get_awareness: 'category',
  set_awareness: 'category* content* priority ttl_minutes',
  clear_awareness: 'id category',
  list_workspaces: '',
  create_workspace: 'name* group icon model',
  harvest_import: 'source* data file_path',
  harvest_sources: '',
  ingest_source: 'content* type_hint importance tags workspace',
  cleanup_frames: 'mode* workspace max_temp_age_days',
  cleanup_entities: 'mode* workspace',
  compile_wiki: 'mode concepts workspace_id',
  get_page: 'slug* workspace_id',
  search_wiki: 'query type workspace_id',
  compile_health: '',
};

/** In order: a tool's arguments, given the results so far, and what its result must hold. */
const EXAMPLES = {
  save_memory: [
    { content: 'We decided to use PostgreSQL in src/orders.ts.' },
    { id: text, importance: 'normal', source: 'agent_inferred', created_at: text, workspace: text },
  ],
  recall_memory: [{ query: 'postgresql' }, [{ id: text, score: number, source: text, from: text }]],
  read_memory: [({ save_memory }) => ({ id: save_memory.id }), { role: 'note', before: [], after: [] }],
  set_identity: [{ name: 'Ada' }, { action: 'created', name: 'Ada', role: '' }],
  get_identity: [{}, { configured: true, name: 'Ada', updated_at: text }],
  set_awareness: [
    { category: 'task', content: 'Ship it' },
    { id: number, priority: 0, expires_at: null },
  ],
  get_awareness: [{}, [{ category: 'task', content: 'Ship it' }]],
  clear_awareness: [({ set_awareness }) => ({ id: set_awareness.id }), { text: 'Cleared 1 awareness item.' }],
  create_workspace: [{ name: 'Research' }, { id: text, name: 'Research', group: 'general', created: text }],
  list_workspaces: [{}, { personal: { frames: 1 }, workspaces: [{ name: 'shop' }, { name: 'Research' }] }],
  search_entities: [
    { query: 'orders', type: 'file' },
    [{ id: number, name: 'src/orders.ts', relations: [{ relation_type: 'mentioned_with' }] }],
  ],
  save_entity: [
    { type: 'person', name: 'Grace', properties: { team: 'Payments' } },
    { id: number, type: 'person', name: 'Grace', properties: { team: 'Payments' } },
  ],
  create_relation: [
    ({ save_entity, search_entities }) => ({
      source_id: save_entity.id,
      target_id: search_entities[0].id,
      relation_type: 'owns',
    }),
    { source: 'Grace', relation_type: 'owns', target: 'src/orders.ts', confidence: 1 },
  ],
  cleanup_entities: [{ mode: 'audit' }, { action: 'audit', entities: 3, relations: 2, orphans: 0 }],
  compile_wiki: [{ concepts: ['Orders'] }, { pagesCreated: 5, folders: [text] }],
  get_page: [{ slug: 'project' }, { type: 'synthesis', markdown: expect.stringContaining('We decided') }],
  search_wiki: [{ query: 'payments', type: 'entity' }, [{ slug: 'person-grace', name: 'Grace' }]],
  compile_health: [{}, { entities: 4, frames_pending: 0, issues: [] }],
  harvest_import: [
    { source: 'claude', data: CHATS },
    { items_found: 1, frames_created: 1, duplicates_skipped: 0 },
  ],
  harvest_sources: [
    {},
    expect.arrayContaining([expect.objectContaining({ source: 'claude-ai', frames_created: 1 })]),
  ],
  ingest_source: [{ content: '# Guide\n\nDeploy with care.', tags: ['ops'] }, { frames_created: 1 }],
  ask_history: [
    { question: 'fix', about: 'unheard of' },
    { seen: 0, sightings: [] },
  ],
  learn_next: [{}, { job: text, prompt: expect.stringContaining('Invoices are numbered') }],
  learn_submit: [({ learn_next }) => ({ job: learn_next.job, facts: [] }), { accepted: 0, rejected: 0 }],
  cleanup_frames: [{ mode: 'compact' }, { action: 'compact', temporary_pruned: 0 }],
  forget_memory: [({ save_memory }) => ({ id: save_memory.id }), { forgotten: 1, unscrubbed: [] }],
};

const TOOLS = await toolsOf(FEATURES);
const offered = Object.keys(TOOLS).filter((name) => !TOOLS[name].hidden);

it('takes every argument of hive-mind 0.4, and requires no other', async () => {
  const { tools } = await (await connect()).client.listTools();
  for (const [name, list] of Object.entries(REFERENCE)) {
    const { properties, required = [] } = tools.find((tool) => tool.name === name).inputSchema;
    expect(Object.keys(properties), name).toEqual(expect.arrayContaining(list.match(/\w+/g) ?? []));
    expect(list.match(/\w+(?=\*)/g) ?? [], name).toEqual(expect.arrayContaining(required));
  }
});

it('answers a call of every tool', async () => {
  const { client, call } = await connect();
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(offered);
  // The mesh's tool needs live peers, and has a test of its own.
  expect([...Object.keys(EXAMPLES), 'mesh'].sort()).toEqual(offered.toSorted());
  const results = {};
  for (const [name, [args, expected]] of Object.entries(EXAMPLES)) {
    const result = await call(name, typeof args === 'function' ? args(results) : args);
    expect(typeof result === 'string' ? { text: result } : result, name).toMatchObject(expected);
    results[name] = result;
  }
});

it('names each argument that is missing, of the wrong type or out of range, and stores nothing', async () => {
  const { client, call } = await connect();
  for (const { name, inputSchema } of (await client.listTools()).tools) {
    for (const [field, { type, minimum, maximum, enum: choices }] of Object.entries(inputSchema.properties)) {
      const wrong = [
        type === 'boolean' ? 'yes' : true,
        minimum - 1,
        maximum + 1,
        choices ? 'nonsense' : Number.NaN,
      ];
      if (inputSchema.required?.includes(field)) wrong.push(undefined);
      for (const value of wrong.filter((one) => !Number.isNaN(one)))
        expect((await call(name, { [field]: value })).error, `${name} ${value}`).toContain(`at ${field}`);
    }
  }
  expect(box.files(box.dataDir)).toEqual([]);
});

it('offers the core tools alone when asked, and never those for shims', async () => {
  const [core, all] = [await connect({ tools: 'core' }), await connect()];
  const { tools } = await core.client.listTools();
  expect(
    tools.map(({ name, annotations }) => [name, annotations.readOnlyHint, annotations.destructiveHint]),
  ).toEqual([
    ['save_memory', false, false],
    ['recall_memory', true, false],
    ['read_memory', true, false],
    ['forget_memory', false, true],
    ['ask_history', true, false],
    ['learn_next', false, false],
    ['learn_submit', false, false],
    ['mesh', false, false],
  ]);
  await expect(core.call('get_identity')).rejects.toThrow('no tool');
  for (const name of ['hook_request', 'save_frame', 'constructor'])
    await expect(all.call(name)).rejects.toThrow('no tool');
});

it('reads every resource, and gives nothing away under pause', async () => {
  const { client, call, read } = await connect();
  await call('set_identity', { name: 'Ada', role: 'Engineer' });
  await call('set_awareness', { category: 'flag', content: 'Freeze on Friday' });
  await call('save_memory', { content: 'Integer cents. See src/money.ts.' });
  box.write('.hive-mind/skills/deploy.md', '# Deploy');
  const expected = {
    'personal/stats': {
      frames: { total: 4, by_type: { I: 4 } },
      knowledge_graph: { entity_types: { file: 1 } },
    },
    identity: { configured: true, name: 'Ada' },
    'identity/summary': { summary: 'name: Ada\nrole: Engineer' },
    awareness: [{ content: 'Freeze on Friday' }],
    'context/recent': [{ content: 'Integer cents. See src/money.ts.' }, {}, {}, {}],
    'skills/active': [{ name: 'deploy', content: '# Deploy' }],
    'workspace/{id}': { id: box.path('shop'), name: 'shop', frames: 2, entities: 1 },
    'context/project/{path}': { briefing: expect.stringContaining('Integer cents.') },
  };
  const listed = [
    ...(await client.listResources()).resources.map(({ uri }) => uri),
    ...(await client.listResourceTemplates()).resourceTemplates.map(({ uriTemplate }) => uriTemplate),
  ];
  expect(listed).toEqual(RESOURCES.map(({ uri }) => uri));
  const paths = listed.map((uri) => uri.replace('memory://', ''));
  const filled = (path, value = encodeURIComponent(box.path('shop'))) => path.replace(/\{\w+\}/, value);
  for (const path of paths) expect(await read(filled(path)), path).toMatchObject(expected[path]);
  expect((await read(`context/project${box.path('shop')}`)).ids).toHaveLength(4);

  for (const path of ['nothing', 'identity/more', 'workspace/'])
    await expect(read(path)).rejects.toThrow('no resource');
  for (const path of paths.filter((one) => one.endsWith('}')))
    await expect(read(filled(path, 'other%'))).rejects.toThrow('agents_search_all_projects');

  box.settings({ paused: true });
  for (const path of paths)
    expect(JSON.stringify(await read(filled(path)).catch(String))).not.toMatch(/Ada|Freeze|cents|Deploy/);
});
