import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { folderAt } from '#testing/memory';
import { callTool } from '../src/call-tool';

async function call(tool, args, { project = 'shop', host = undefined } = {}) {
  const { isError, content } = await callTool(
    folderAt(box.dataDir),
    { cwd: box.folder(project), host },
    tool,
    args,
  );
  return isError ? { error: content[0].text } : JSON.parse(content[0].text);
}
const recall = (args, caller) => call('recall_memory', { query: 'cents', ...args }, caller);

it('saves to the current project once, and recalls it there alone', async () => {
  const saved = await call('save_memory', { content: 'Integer cents.', source: 'system' });
  expect((await call('save_memory', { content: 'Integer cents.' })).id).toBe(saved.id);
  expect(await recall({ scope: 'personal' })).toMatchObject([
    { id: saved.id, importance: 'normal', score: expect.any(Number) },
  ]);
  expect(await recall({ query: '' })).toMatchObject([{ id: saved.id }]);
  expect(await recall({}, { project: 'other' })).toEqual([]);
});

it('opens other projects to an agent only when the user has', async () => {
  await call('save_memory', { content: 'Integer cents.' });
  const tries = () =>
    Promise.all([{ scope: 'all' }, { workspace: 'shop' }].map((args) => recall(args, { project: 'other' })));
  expect(await tries()).toEqual(
    Array(2).fill({ error: expect.stringContaining('agents_search_all_projects') }),
  );
  box.settings({ agents_search_all_projects: true });
  expect((await tries()).map((hits) => hits.length)).toEqual([1, 1]);
  box.settings({ agents_search_all_projects: true, project_hosts: { '~/shop': ['codex'] } });
  expect(await tries()).toEqual([[], []]);
  expect(
    await Promise.all(
      [undefined, 'cursor', 'codex'].map(async (host) => (await recall({}, { host })).length),
    ),
  ).toEqual([0, 0, 1]);
});

it('reports bad arguments and unknown tools in the envelope', async () => {
  expect((await recall({ limit: 0 })).error).toMatch(/Too small[\s\S]*limit/);
  expect((await call('save_frame', { frame: { content: 1 } })).error).toContain('frame.content');
  expect(await callTool(folderAt(box.dataDir), { cwd: box.home }, 'constructor', {})).toMatchObject({
    ok: false,
    tool: 'constructor',
  });
});
