import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { folderAt } from '#testing/memory';
import { callTool } from '../src/call-tool';
import { connect } from './kit';

const NOTE = 'Refunds are approved in the quokka queue.';
const prompts = () => box.frames().filter(({ role }) => role !== 'note');
const payload = (fields = {}) => ({
  session_id: 'session',
  prompt_id: 'turn',
  // The host sends an empty string for a field that the payload lacks.
  agent_id: '',
  cwd: box.folder('shop'),
  prompt: 'Where are refunds approved?',
  ...fields,
});

async function connectWithNote() {
  const server = await connect({ host: 'claude-code', tools: 'core' });
  await server.call('save_memory', { content: NOTE });
  return server;
}

it('stores a prompt, and injects a memory once in a session', async () => {
  const { call } = await connectWithNote();
  expect((await call('prompt_hook', payload())).hookSpecificOutput).toEqual({
    hookEventName: 'UserPromptSubmit',
    additionalContext: expect.stringContaining(NOTE),
  });
  expect(await call('prompt_hook', payload({ prompt_id: 'next' }))).toBe('');
  expect(prompts()).toMatchObject([{ role: 'user', host: 'claude-code', session_id: 'session' }, {}]);
});

it('brings news of the mesh, as the usual hook does', async () => {
  const { call } = await connect({ host: 'claude-code' });
  box.cli(['lock', 'acquire', 'cart.js', '--peer', 'walrus'], { cwd: box.folder('shop') });
  expect((await call('prompt_hook', payload())).hookSpecificOutput.additionalContext).toContain('walrus');
});

it.each([
  ["a subagent's task", { agent_id: 'a1' }],
  ['a payload with no session', { session_id: '' }],
  ['a prompt that is not text', { prompt: 7 }],
  [
    'a reply dressed as another host',
    { cursor_version: '3', hook_event_name: 'afterAgentResponse', text: 'Hi.', prompt: '' },
  ],
])('is silent about %s, and stores nothing', async (_, fields) => {
  const { call } = await connectWithNote();
  expect([await call('prompt_hook', payload(fields)), prompts()]).toEqual(['', []]);
});

it('obeys a pause that began after the server started', async () => {
  const { call } = await connectWithNote();
  box.settings({ paused: true });
  expect([await call('prompt_hook', payload()), prompts()]).toEqual(['', []]);
});

it('keeps the prompt, and gives no error, when the store is damaged', async () => {
  const { call } = await connect({ host: 'claude-code' });
  box.write('.hive-mind/global.mind', 'garbage'.repeat(999));
  expect(await call('prompt_hook', payload())).toBe('');
  expect(box.filesHolding('refunds')).toEqual([expect.stringMatching(/^spool/)]);
});

it("is out of a model's reach", async () => {
  const request = { name: 'prompt_hook', arguments: payload() };
  const { client } = await connect({ host: 'claude-code' });
  expect((await client.listTools()).tools.map(({ name }) => name)).not.toContain(request.name);
  const _meta = { 'claudecode/toolUseId': 'toolu_1' };
  await expect(client.callTool({ ...request, _meta })).rejects.toThrow('no tool called');
  await expect((await connect({ host: 'codex' })).client.callTool(request)).rejects.toThrow('no tool called');
  const caller = { cwd: box.home, host: 'claude-code' };
  expect(await callTool(folderAt(box.dataDir), caller, request.name, payload())).toMatchObject({ ok: false });
  expect(prompts()).toEqual([]);
});
