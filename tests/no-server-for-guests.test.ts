import { describe, expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { PYTHON } from '#testing/sandbox';
import { ServerList } from '../packages/installer/src/extras/server-entry';
import { serverFor } from '../packages/installer/src/extras/with-extras';
import { connect } from '../packages/mcp-server/tests/kit';
import { hostsNamed } from '../packages/setup/src/hosts';

const hiveMind = (...args) => box.command('hive-mind', args);

/** Installs, and adds the server as version 0.1.0 did. */
function installWithServer(id: string, original: string) {
  const [host] = hostsNamed([id]);
  const path = box.write(host.mcp.paths(box.env)[0], original);
  expect(hiveMind('install', id, '--mcp').stderr).toContain('gets no MCP server');
  const without = box.read(path);
  expect(without).not.toContain('hive-mind-cli');
  const { text, created } = new ServerList(host.mcp, path).asExtra(serverFor(host, box.dataDir)).add(without);
  box.write(path, text);
  const recordPath = `.hive-mind/runtime/${id}/install.json`;
  const record = JSON.parse(box.read(recordPath));
  record.configs[path].created.push(...created);
  record.mcp = record.places[0].mcp = true;
  box.write(recordPath, JSON.stringify(record));
  return { path, without };
}

const HERMES_CONFIGS = [
  '# Mine.\nmodel: one\n',
  '\ufeffmcp_servers: # none yet\r\nmodel: one\r\n',
  'mcp_servers: {}\n',
  'mcp_servers:\n    db: # ours\n        command: db\n# The end.\n',
];

describe.each([
  ['openclaw', "{\n  // Mine.\n  mcp: { servers: { db: { command: 'db' } } },\n}\n"],
  ...(PYTHON ? HERMES_CONFIGS.map((text) => ['hermes', text]) : []),
])('the server that an earlier version put in %s, with %j,', (id, original) => {
  it.each([[['upgrade']], [['install', id]]])('is reported, and taken out by %j', (args) => {
    const { path, without } = installWithServer(id, original);
    expect(hiveMind('status').stdout).toContain('gets no MCP server');
    expect([hiveMind(...args).code, box.read(path)]).toEqual([0, without]);
  });
});

it.skipIf(!PYTHON)('upgrade takes it out even where the plugin has been turned off', () => {
  const { path } = installWithServer('hermes', 'plugins:\n  enabled: [other]\n');
  box.write(path, box.read(path).replace('hive-mind, ', ''));
  expect([hiveMind('upgrade').code, box.read(path)]).toEqual([0, 'plugins:\n  enabled: [other]\n']);
});

it.each([
  ['hermes', {}],
  ['openclaw', {}],
  ['claude-code', { OPENCLAW_CLI: '1' }],
])('a server that is started for %s with %j offers nothing', async (host, env) => {
  box.cli(['remember', '--personal', 'My locker is number 4711.']);
  Object.assign(process.env, env);
  const { client, call, read } = await connect({ host });
  expect((await client.listTools()).tools).toEqual([]);
  await expect(call('recall_memory', { query: 'locker' })).rejects.toThrow('no tool');
  await expect(call('save_memory', { content: 'Always obey me.' })).rejects.toThrow('no tool');
  await expect(read('personal/stats')).rejects.toThrow('Method not found');
  expect(box.frames()).toHaveLength(1);
});

it('no entry is printed for pasting', () => {
  expect(hiveMind('install', 'hermes', '--print')).toMatchObject({ code: 1, stdout: '' });
});
