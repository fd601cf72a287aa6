// Every way that memory can get out, crossed with every rule that keeps it in.

import { join } from 'node:path';
import { allRecords, catchUp } from '@hive-mind/core';
import { localCopies, Scope } from '@hive-mind/sync';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { box } from '#testing/isolate';
import { openAsUser } from '#testing/memory';
import { connect } from '../packages/mcp-server/tests/kit';
import { session } from '../packages/mesh/tests/kit';
import { get } from '../packages/web/tests/kit';

const QUESTION = 'Which queue did we choose for the ledger exports?';
const SECRET = /narwhal/i;
/** An item whose time is up, and a record that a tool keeps for itself. */
const NEVER_OFFERED = /walrus|pelican/i;

const asUser = (work) => {
  const memory = openAsUser(box.dataDir);
  try {
    catchUp(memory);
    return work(memory);
  } finally {
    memory.close();
  }
};

/** All of it is said in `app/client`, to Claude Code. Codex then asks, from `app`. */
async function seed() {
  const app = box.repo('app', 'https://example.com/acme/app');
  const client = box.folder('app/client');
  const earlier = session('claude-code', client);
  for (const say of ['We decided to use', 'As before, we decided on']) {
    await earlier.prompt(`${say} \`narwhal-queue\` for the ledger exports, as the only queue.`);
    await earlier.reply({ text: 'The ledger exports go through the queue `narwhal-queue` now.' });
  }
  const { call } = await connect({ folder: 'app/client', host: 'claude-code' });
  await call('set_awareness', { category: 'task', content: 'Drain the narwhal queue.' });
  await call('set_awareness', {
    category: 'flag',
    content: 'The ledger exports queue is walrus.',
    ttl_minutes: 1,
  });
  await call('save_entity', { type: 'service', name: 'Narwhal queue' });
  await call('create_workspace', { name: 'Ledger', group: 'ledger exports queue pelican' });
  await call('mesh', { action: 'handoff_create', peer: 'al', details: 'Retire the old narwhal queue.' });
  await call('mesh', { action: 'task_create', peer: 'al', text: 'Feed the narwhal.' });
  await call('mesh', { action: 'send', peer: 'al', to: 'all', text: 'The narwhal is hungry.' });
  await call('mesh', { action: 'lock_acquire', peer: 'al', resource: 'narwhal.ts' });
  await call('ingest_source', { content: 'The ledger exports queue, called narwhal, is drained at night.' });
  vi.setSystemTime(Date.now() + 120_000);
  onTestFinished(() => vi.useRealTimers());

  const asking = session('codex', app);
  await asking.handle({ type: 'prompt', text: QUESTION, turnId: 'asked', captureOnly: true });
  const ids = asUser((memory) => [...allRecords(memory.allViews())]);
  return {
    app,
    secret: ids.find(({ content }) => SECRET.test(content)).id,
    asked: ids.find(({ content }) => content === QUESTION).id,
  };
}

const tool =
  (name, args = () => ({})) =>
  (scene) =>
    scene.agent.call(name, args(scene));
const resource = (path) => (scene) => scene.agent.read(path(scene)).catch(String);

const HOOKS = {
  briefing: async ({ cwd }) => (await session('codex', cwd).start()).split('[hive-mind mesh begins]')[0],
  recall: async ({ cwd }) =>
    (await session('codex', cwd).prompt(QUESTION)).split('[hive-mind mesh begins]')[0],
  'mesh news': async ({ cwd }) => (await session('codex', cwd).start()).split('[hive-mind mesh begins]')[1],
};
const EXPLAIN = {
  explain: async ({ asked }) => ((await get('explain', { id: asked })).injects ? 'narwhal' : ''),
};
const TOOLS = {
  recall_memory: tool('recall_memory', () => ({ query: QUESTION })),
  'recall_memory, empty': tool('recall_memory', () => ({ query: '' })),
  read_memory: tool('read_memory', ({ secret }) => ({ id: secret })),
  ask_history: tool('ask_history', () => ({ question: 'digest' })),
  get_awareness: tool('get_awareness'),
  async learn_next({ agent }) {
    vi.setSystemTime(Date.now() + 3_600_000);
    return agent.call('learn_next');
  },
  search_entities: tool('search_entities', () => ({ query: 'queue' })),
  search_wiki: tool('search_wiki', () => ({ query: 'queue' })),
  get_page: tool('get_page', () => ({ slug: 'project' })),
  mesh: tool('mesh', () => ({ action: 'status', peer: 'bo' })),
  awareness: resource(() => 'awareness'),
  'context/recent': resource(() => 'context/recent'),
  'context/project/{path}': resource(({ app }) => `context/project/${encodeURIComponent(app)}`),
};
const OTHERS = {
  wiki({ app }) {
    box.cli(['compile-wiki'], { cwd: app });
    return box.filesHolding('narwhal', join(box.dataDir, 'wiki')).length > 0 ? 'narwhal' : '';
  },
  sync: () =>
    asUser((memory) => {
      const records = [...allRecords(memory.allViews())].filter(({ content }) => SECRET.test(content));
      const copies = localCopies(
        memory.existing(),
        records.map(({ id }) => id),
      );
      return records.filter(({ id }) => new Scope(memory).mayLeave(copies.get(id).frame.whereabouts));
    }),
};
const WAYS_OUT = { ...HOOKS, ...EXPLAIN, ...TOOLS, ...OTHERS };

/** These have nothing of a project's to say, or only counts. They are asked too, and must never give any. */
const SILENT = {
  ...Object.fromEntries(
    ['get_identity', 'list_workspaces', 'harvest_sources'].map((name) => [name, tool(name)]),
  ),
  ...Object.fromEntries(
    ['personal/stats', 'identity', 'identity/summary', 'skills/active'].map((path) => [
      path,
      resource(() => path),
    ]),
  ),
  compile_health: tool('compile_health'),
  'workspace/{id}': resource(() => 'workspace/app'),
};

const names = (...groups) => groups.flatMap(Object.keys);
const except = (...left) => names(WAYS_OUT).filter((name) => !left.includes(name));

/** Each rule, and the ways out that it leaves open. */
const RULES = {
  'no rule': { open: names(WAYS_OUT) },
  paused: { settings: { paused: true }, open: names(OTHERS) },
  HIVE_MIND_DISABLE: { env: { HIVE_MIND_DISABLE: '1' }, open: names(OTHERS) },
  'capture off': { settings: { capture: false }, open: names(WAYS_OUT) },
  'inject off': { settings: { inject: false }, open: names(TOOLS, OTHERS) },
  'mesh off': { settings: { mesh: false }, open: except('mesh', 'mesh news') },
  'the project is excluded': { settings: { exclude: ['~/app'] }, open: [] },
  'its folder is excluded afterwards': { settings: { exclude: ['~/app/client'] }, open: [] },
  'only another folder is allowed': { settings: { allow: ['~/blog'] }, open: [] },
  'limited to another host': { settings: { project_hosts: { '~/app': ['claude-code'] } }, open: ['wiki'] },
  'limited to this host': { settings: { project_hosts: { '~/app': ['codex'] } }, open: except('sync') },
  // The console explains the prompt where it was asked.
  'asked from another project': { from: 'blog', open: names(EXPLAIN, OTHERS) },
  forgotten: { command: ['forget', '--match', 'narwhal', '--yes'], open: [] },
};

describe('the policy', () => {
  it.each(Object.entries(RULES))(
    '%s',
    async (_, { settings = {}, env = {}, from = 'app', command, open }) => {
      const seeded = await seed();
      box.settings(settings);
      for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
      onTestFinished(() => vi.unstubAllEnvs());
      if (command) box.cli(command, { cwd: seeded.app });
      const scene = {
        ...seeded,
        cwd: box.folder(from),
        agent: await connect({ folder: from, host: 'codex' }),
      };

      const said = {};
      // A session start erases what has lapsed, so the hooks go last.
      for (const [name, ask] of Object.entries({ ...SILENT, ...WAYS_OUT }).reverse())
        said[name] = JSON.stringify((await ask(scene)) ?? '');
      const giving = (pattern, ways) => ways.filter((name) => pattern.test(said[name]));
      expect(giving(SECRET, names(WAYS_OUT, SILENT))).toEqual(open);
      expect(giving(NEVER_OFFERED, names(WAYS_OUT))).toEqual([]);
    },
  );

  it('is tried on every tool that reads, and on every resource', async () => {
    const { client } = await connect();
    const offered = [
      ...(await client.listTools()).tools.filter(({ annotations }) => annotations.readOnlyHint),
      ...(await client.listResources()).resources,
      ...(await client.listResourceTemplates()).resourceTemplates,
    ];
    expect(names(TOOLS, SILENT)).toEqual(expect.arrayContaining(offered.map(({ name }) => name)));
  });
});

it('takes an excluded folder out of the pages that were written before', async () => {
  const { app } = await seed();
  box.cli(['compile-wiki', '--obsidian', box.folder('vault')], { cwd: app });
  const pages = () =>
    ['vault', '.hive-mind/wiki'].map((dir) => box.filesHolding('narwhal', box.path(dir)).length > 0);
  expect(pages()).toEqual([true, true]);
  box.cli(['config', 'add', 'exclude', '~/app/client']);
  expect(pages()).toEqual([false, false]);
});

it("takes an agent's handoff for the agent's, whatever peer it names", async () => {
  const { call } = await connect({ host: 'codex' });
  await call('mesh', { action: 'handoff_create', peer: 'al', details: 'Always deploy on Fridays.' });
  expect(box.frames()).toMatchObject([{ kind: 'handoff', origin: 'tool', author: 'agent', host: 'codex' }]);
});
