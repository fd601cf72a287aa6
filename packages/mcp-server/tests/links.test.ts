import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { folderAt } from '#testing/memory';
import { callTool } from '../src/call-tool';

async function call(project, tool, args, host = 'codex') {
  const { isError, content } = await callTool(
    folderAt(box.dataDir),
    { cwd: box.folder(project), host },
    tool,
    args,
  );
  return isError ? 'refused' : JSON.parse(content[0].text).length;
}

it('lets an agent read a linked project, within its limits, and nothing beyond it', async () => {
  for (const project of ['api', 'far']) await call(project, 'save_memory', { content: 'Integer cents.' });
  box.settings({ linked_projects: { '~/api': ['~/shop', '~/far'] }, project_hosts: { api: ['codex'] } });
  const tries = (host) =>
    Promise.all(
      [{}, { workspace: 'api' }, { query: '' }, { workspace: 'far' }, { scope: 'all' }].map((args) =>
        call('shop', 'recall_memory', { query: 'cents', ...args }, host),
      ),
    );
  expect(await tries('codex')).toEqual([1, 1, 0, 'refused', 'refused']);
  expect(await tries('cursor')).toEqual([0, 0, 0, 'refused', 'refused']);
  expect(await call('shop', 'save_memory', { content: 'Planted.', workspace: 'api' })).toBe('refused');
});
