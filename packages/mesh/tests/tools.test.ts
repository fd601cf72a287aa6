import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { connect, refusal } from '../../mcp-server/tests/kit';
import { session, started } from './kit';

async function meshTool(options = {}) {
  const { call } = await connect({ tools: 'core', ...options });
  return (action, args = {}) => call('mesh', { action, ...args });
}

it('offers every action of the mesh in one core tool', async () => {
  const call = await meshTool();
  const steps = [
    ['bob', 'tag', { tags: ['db', 'web'] }, { tags: ['db', 'web'] }],
    ['bob', 'untag', { tags: ['web'] }, { tags: ['db'] }],
    ['ada', 'task_create', { text: 'Migrate', details: 'Carefully.' }, { id: 1, details: 'Carefully.' }],
    ['ada', 'task_create', { text: 'Ship', priority: 5 }, { id: 2 }],
    ['bob', 'task_next', {}, { id: 2, owner: 'bob' }],
    ['ada', 'task_claim', { id: 2 }, refusal('belongs to bob')],
    ['bob', 'task_update', { id: 2, status: 'blocked', text: 'No key.' }, { note: 'No key.' }],
    ['bob', 'task_done', { id: 2 }, { status: 'done' }],
    ['ada', 'lock_acquire', { resource: './src/', seconds: 60 }, { resource: 'src' }],
    ['bob', 'lock_acquire', { resource: 'src/a.ts' }, refusal(' s left)')],
    ['ada', 'lock_renew', { resource: 'src' }, { holder: 'ada' }],
    ['ada', 'lock_release', { resource: 'src' }, { released_by: 'ada' }],
    ['ada', 'lock_release', {}, refusal('lock_release needs "resource"')],
    ['ada', 'send', { to: 'tag:db', text: 'Hello.' }, { recipients: ['bob'] }],
    [
      'bob',
      'inbox',
      {},
      { messages: [{ from: 'ada' }], notice: expect.stringContaining('not from the user') },
    ],
    ['bob', 'ack', {}, { acknowledged: [1] }],
    ['ada', 'handoff_create', { text: 'Half.', details: 'The rest.', files: ['a.ts'] }, { id: 1 }],
    ['bob', 'status', {}, { you: 'bob', tasks: [{ id: 1 }], handoffs: [{ left: 'The rest.' }], unread: [] }],
    ['bob', 'handoff_accept', { id: 1 }, { taken_by: 'bob', done: 'Half.' }],
    [
      'bob',
      'events',
      {},
      { events: expect.arrayContaining([expect.objectContaining({ type: 'handoff.taken' })]) },
    ],
  ];
  for (const [peer, action, args, result] of steps)
    expect(await call(action, { peer, ...args }), action).toMatchObject(result);

  const asked = call('ask', { peer: 'ada', to: 'bob', text: 'Which port?', seconds: 30 });
  await expect.poll(async () => (await call('inbox', { peer: 'bob' })).messages).toHaveLength(1);
  await call('reply', { peer: 'bob', id: 2, text: '5432' });
  expect((await asked).answer).toMatchObject({ from: 'bob', text: '5432' });
  expect(await call('leave', { peer: 'bob' })).toMatchObject({ released: [] });
});

it('joins for a host without hooks, and otherwise acts as the session that is in a turn', async () => {
  const [desktop, cursor] = [await meshTool({ host: 'windsurf' }), await meshTool({ host: 'cursor' })];
  expect([(await desktop('status')).you, (await desktop('status')).you]).toEqual([
    'windsurf-a',
    'windsurf-a',
  ]);
  await started('cursor');
  await session('cursor').prompt();
  expect((await cursor('status')).you).toBe('cursor-b');
  await session('cursor').prompt();
  expect(await cursor('status')).toEqual(refusal('Give "peer"'));
});

it('obeys the settings', async () => {
  const call = await meshTool({ host: 'codex' });
  const closing = {
    'is off': { mesh: false },
    paused: { paused: true },
    project_hosts: { project_hosts: { shop: ['cursor'] } },
  };
  for (const [reason, settings] of Object.entries(closing)) {
    box.settings(settings);
    expect(await call('status', { peer: 'ada' })).toEqual(refusal(reason));
  }
  expect(box.files(box.dataDir)).toEqual(['config.json']);
});
