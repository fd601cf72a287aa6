import { pathToFileURL } from 'node:url';
import { AGENT_INSTRUCTIONS, encodeNote, writeToSpool } from '@hive-mind/shim-core/internal';
import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { connect, refusal } from './kit';

const savedIn = async ({ call }) => (await call('save_memory', { content: 'Hello.' })).workspace;

it("works in the client's root, follows a change, and keeps its own folder if that is in one", async () => {
  let folders = ['my shop'];
  const roots = () => ({ roots: folders.map((name) => ({ uri: pathToFileURL(box.folder(name)).href })) });
  const editor = await connect({ folder: 'app', roots });
  expect(await savedIn(editor)).toBe(box.path('my shop'));
  folders = ['api', 'app'];
  await editor.client.sendRootsListChanged();
  expect(await savedIn(editor)).toBe(box.path('app'));
  expect(await savedIn(await connect({ roots, project: box.folder('fixed') }))).toBe(box.path('fixed'));
});

it('falls back to its own folder, and takes the root of the disk for none', async () => {
  const roots = () => Promise.reject(new Error('broken'));
  expect(await savedIn(await connect({ roots }))).toBe(box.path('shop'));
  expect(await savedIn(await connect({ cwd: '/', host: 'claude-desktop' }))).toBe('source:claude-desktop');
});

it("takes Windows's own folders for none, but not a repository in one", async () => {
  Object.assign(process.env, { SystemRoot: box.folder('Windows'), LOCALAPPDATA: box.folder('Local') });
  for (const folder of ['Windows/System32', 'Local/Programs/Editor', 'Local/Chat/app-1.2.3'])
    expect(await savedIn(await connect({ folder, host: 'claude-desktop' }))).toBe('source:claude-desktop');
  for (const folder of [box.repo('Windows/System32/shop'), box.folder('Local/notes')])
    expect(await savedIn(await connect({ folder }))).toBe(folder);
});

it("sees another process's writes, is not in its way, and outlives broken settings", async () => {
  const { call } = await connect();
  const { id } = await call('save_memory', { content: 'Float cents.' });
  expect(await call('recall_memory', { query: 'cents' })).toHaveLength(1);
  expect(box.cli(['forget', id, '--json']).json).toMatchObject({ forgotten: 1, unscrubbed: [] });
  box.write('.hive-mind/config.json', '{');
  expect(await call('recall_memory', { query: 'cents' })).toEqual(refusal('not valid JSON'));
  box.settings({});
  expect(await call('recall_memory', { query: 'cents' })).toEqual([]);
});

it('reads skills as people save them', async () => {
  const labels = { skill_id: 'triage' };
  const frame = encodeNote({
    kind: 'skill',
    origin: 'hook',
    author: 'agent',
    text: 'Triage.',
    source: 'hermes',
    project: { key: 'personal' },
    labels,
  });
  writeToSpool(box.dataDir, { kind: 'frame', frame });
  box.write('.hive-mind/skills/a.MD', '\ufeff# Café\r\nGo');
  box.write('.hive-mind/skills/b/SKILL.md', Buffer.from('\ufeff# Café\r\nGo', 'utf16le'));
  for (const stray of ['._a.md', 'notes.txt', 'folder.md/x']) box.write(`.hive-mind/skills/${stray}`, 'x');
  expect((await (await connect()).read('skills/active')).map(({ name, content }) => [name, content])).toEqual(
    [
      ['a', '# Café\nGo'],
      ['b', '# Café\nGo'],
      ['triage', 'Triage.'],
    ],
  );
});

it('prints only protocol, answers what it was sent, and exits when its input ends', () => {
  const clientInfo = { name: 'test', version: '1' };
  const messages = [
    { id: 1, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo } },
    { method: 'notifications/initialized' },
    { id: 2, method: 'tools/call', params: { name: 'save_memory', arguments: { content: 'Hello.' } } },
  ];
  const lines = messages.map((message) => JSON.stringify({ jsonrpc: '2.0', ...message }));
  box.write('.hive-mind/CLAUDE.md', 'Mine.');
  const input = `${lines.toSpliced(2, 0, 'zanzibar').join('\r\n')}\n`;
  const { code, stdout, stderr } = box.cli(['mcp', 'start', '--tools', 'core'], { input });
  expect(code).toBe(0);
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { id: 1, result: { instructions: AGENT_INSTRUCTIONS } },
    { id: 2, result: { isError: false } },
  ]);
  expect(stderr).not.toContain('zanzibar');
  expect(box.filesHolding(AGENT_INSTRUCTIONS)).toEqual(['.cursorrules', 'AGENTS.md', 'instructions.md']);
  expect(box.read('.hive-mind/CLAUDE.md')).toBe('Mine.');
});
