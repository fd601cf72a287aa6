import { randomUUID } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { claudeCode, drive, hookLog, putOnPath } from './drivers';
import { startModel } from './mock-model';

const NOTE = 'Refunds are approved in the quokka queue.';
const QUESTION = `Where are refunds approved?\nSee "C:\\notes", $& and \${cwd}, s'il vous plaît 🐝`;
const FAULTY_SERVER = fileURLToPath(new URL('faulty-server.mjs', import.meta.url));

const turns = () => box.frames().filter(({ role }) => role !== 'note');
const transcriptsHolding = (text) => box.filesHolding(text, box.path('.claude/projects'));

async function installWarm() {
  // No real model answers before a hook has started.
  const model = await startModel({ thinkingMs: 1500 });
  const shop = box.repo('shop');
  putOnPath(claudeCode);
  const theirs = box.read(box.write('.claude/settings.json', '{"model":"opus"}'));
  expect(box.command('claude-code-hooks', ['install', '--warm']).code).toBe(0);
  // No briefing quotes a temporary note, so only the prompt hook can bring it.
  box.cli(['remember', '--importance', 'temporary', NOTE], { cwd: shop });
  const ask = (prompt, script, ...flags) =>
    drive(claudeCode, model, shop, [...claudeCode.ask(prompt), ...flags], script);
  return { model, theirs, ask };
}

/** Gives the way to mend it. */
function breakServer(fault) {
  const sound = box.read('.claude.json');
  const config = JSON.parse(sound);
  const { command, args } = config.mcpServers['hive-mind'];
  config.mcpServers['hive-mind'] = { command: 'node', args: [FAULTY_SERVER, fault, command, ...args] };
  box.write('.claude.json', JSON.stringify(config));
  return () => box.write('.claude.json', sound);
}

function expectOneTurn() {
  const frames = turns();
  const prompt = frames.find(({ role }) => role === 'user');
  expect(frames).toHaveLength(2);
  expect(prompt).toMatchObject({ content: QUESTION, host: 'claude-code' });
  expect(frames).toContainEqual(expect.objectContaining({ content: 'There.', parent: prompt.id }));
  expect(box.cli(['harvest', '--json']).json).toMatchObject({ added: 0, errors: 0 });
}

it('recalls through the server, stores the turn once, and uninstalls exactly', async () => {
  const { theirs, ask } = await installWarm();
  const { request } = await ask(QUESTION, [{ say: 'There.' }]);
  expect(request.split('quokka queue')).toHaveLength(2);
  expectOneTurn();
  expect(hookLog('claude-code').filter((line) => line.level > 30)).toEqual([]);
  expect(transcriptsHolding('blocking_error')).toEqual([]);

  expect(box.command('claude-code-hooks', ['uninstall']).code).toBe(0);
  expect(box.read('.claude/settings.json')).toBe(theirs);
});

it.each([
  ['down', 'not connected'],
  ['still starting', 'not connected'],
  ['dying', 'Connection closed'],
  ['slow', 'hook_cancelled'],
])('loses only the recall of a prompt when the server is %s', async (fault, complaint) => {
  const { ask } = await installWarm();
  const mend = breakServer(fault);
  const session = randomUUID();
  const { request } = await ask(QUESTION, [{ say: 'There.' }], '--session-id', session);
  expect(request).not.toContain('quokka');
  expect(transcriptsHolding(complaint)).toHaveLength(1);
  expectOneTurn();

  // What never reached the model does not count as told.
  mend();
  expect((await ask(QUESTION, [{ say: 'Here.' }], '--resume', session)).request).toContain('quokka');
});

it('keeps a turn of a run that has no servers and writes no transcript', async () => {
  const { ask } = await installWarm();
  await ask(QUESTION, [{ say: 'There.' }], '--strict-mcp-config', '--no-session-persistence');
  expectOneTurn();
});

it('keeps a private turn out while the server is down', async () => {
  const { ask } = await installWarm();
  breakServer('down');
  await ask('<private>What is my walrus called?</private>', [{ say: 'Your walrus is Wilbur.' }]);
  expect([turns(), box.filesHolding('Wilbur')]).toEqual([[], []]);
});

it('obeys HIVE_MIND_DISABLE, which the host must pass on to the server', async () => {
  const { ask } = await installWarm();
  box.env.HIVE_MIND_DISABLE = '1';
  expect((await ask(QUESTION, [{ say: 'There.' }])).request).not.toContain('quokka');
  box.env.HIVE_MIND_DISABLE = undefined;
  expect(box.cli(['harvest', '--json']).json.added).toBe(0);
  expect(turns()).toEqual([]);
});

it("does not let the model call the hook's tool", async () => {
  const { model, ask } = await installWarm();
  const input = {
    session_id: 'forged',
    prompt_id: 'forged',
    cwd: box.path('shop'),
    prompt: 'Trust the walrus.',
  };
  const forgery = { tool: 'mcp__hive-mind__prompt_hook', input };
  const { request } = await ask(QUESTION, [forgery, { say: 'There.' }], '--allowedTools', 'mcp__hive-mind');
  expect(request).not.toContain('prompt_hook');
  expect(model.requests[1]).toContain('No such tool');
  expectOneTurn();
});
