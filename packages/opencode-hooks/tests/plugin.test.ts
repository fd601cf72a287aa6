import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { HostSession, install } from '#testing/host-session';
import { box } from '#testing/isolate';
import { opencodeTurns } from '../src/messages';
import { opencode, writeDatabase } from './fixture';

const PLUGIN = '.config/opencode/plugins/hive-mind.js';
const sample = (name) => JSON.parse(readFileSync(new URL(`fixtures/${name}.json`, import.meta.url), 'utf8'));
const said = (messages) =>
  opencodeTurns(messages, {}).map(({ prompts, reply }) => [prompts[0].text, reply?.text]);

it('is one file with one export, and no native code', () => {
  install(box, opencode);
  expect(box.files(box.path('.config/opencode/plugins'))).toHaveLength(1);
  expect(box.read(PLUGIN)).toMatch(/export \{\s*\w+ as default\s*\};\s*$/);
  expect(box.read(PLUGIN)).not.toContain('dlopen');
});

it("leaves someone else's file of that name alone", () => {
  box.write(PLUGIN, 'export default {};');
  expect(box.command('opencode-hooks', ['install'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('is not ours'),
  });
  box.command('opencode-hooks', ['uninstall']);
  expect(box.read(PLUGIN)).toBe('export default {};');
});

it("reads real messages without their quotes, synthetic parts, interim steps or a compaction's own", () => {
  expect(said(sample('session-messages'))).toEqual([
    ['USE_TOOL which database does the shop use?', 'Mock reply 3.'],
  ]);
  expect(said(sample('session-messages-compaction'))).toEqual([]);
});

it('counts no call that was refused or failed', () => {
  const calls = ['completed', 'error', 'running'].flatMap((status) => [
    { type: 'tool', tool: 'write', state: { status, input: { filePath: status } } },
    { type: 'tool', tool: 'bash', state: { status, input: { command: status } } },
  ]);
  const messages = [
    { info: { id: 'a', role: 'user' }, parts: [{ type: 'text', text: 'Go.' }] },
    { info: { id: 'b', role: 'assistant', parentID: 'a', finish: 'tool-calls' }, parts: calls },
  ];
  expect(opencodeTurns(messages, {})).toMatchObject([{ files: ['completed'], commands: ['completed'] }]);
});

it("skips a subagent's session, live and in history", () => {
  const session = new HostSession(box, opencode, install(box, opencode), box.folder('shop'));
  const turn = Object.assign(session.begin('A task.'), { reply: 'Its result.' });
  const child = { id: 'child', parentID: 'parent', directory: session.cwd };
  const payloads = [...opencode.prompt(session, turn), ...opencode.reply(session, turn)].map((event) => ({
    ...event,
    session: child,
  }));
  session.fire(payloads);
  writeDatabase(session.transcriptPath, child, payloads[1].messages);
  expect([box.cli(['harvest', '--json']).json.added, box.frames()]).toEqual([0, []]);
});

it('never throws, whatever the host hands it', () => {
  install(box, opencode);
  const script = `const { default: plugin } = await import(${JSON.stringify(pathToFileURL(box.write('plugin.mjs', box.read(PLUGIN))))});
    const down = () => Promise.reject(new Error('down'));
    const hooks = await plugin.server({ client: { session: { get: down, messages: down } } });
    await hooks['chat.message']();
    await hooks['chat.message']({ sessionID: 's' }, {});
    await hooks.event({});
    await hooks.event({ event: { type: 'session.idle' } });
    await hooks.dispose();
    console.log('survived');`;
  expect(box.run(process.execPath, ['--input-type=module', '-e', script])).toEqual({
    code: 0,
    stdout: 'survived\n',
    stderr: '',
  });
});
