// Each of these loads a bundle of its own, late, and so could be missing from a package that starts well.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { VERSION } from '@hive-mind/kit';
import { expect } from 'vitest';
import { jsonLines } from '#testing/host-session';
import { box } from '#testing/isolate';
import { run, succeeds } from './kit';

function harvestsInItsThread(cli) {
  const page = box.write('runbook.md', '# Runbook\n\nThe kiln is fired on Thursdays.\n');
  expect(succeeds(run(cli, ['harvest', page, '--personal', '--json'])).json.errors).toBe(0);
  expect(run(cli, ['recall', 'kiln', '--json']).json.hits[0].content).toContain('Thursdays');
}

function servesMcp(cli) {
  const clientInfo = { name: 'test', version: '1' };
  const messages = [
    { id: 1, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo } },
    { method: 'notifications/initialized' },
    { id: 2, method: 'tools/call', params: { name: 'recall_memory', arguments: { query: 'kiln' } } },
  ];
  const input = jsonLines(messages.map((message) => ({ jsonrpc: '2.0', ...message })));
  const lines = succeeds(run(cli, ['mcp', 'start'], { input }))
    .stdout.trim()
    .split('\n');
  const resultOf = (id) => lines.map((line) => JSON.parse(line)).find((message) => message.id === id).result;
  expect(resultOf(1).serverInfo.version).toBe(VERSION);
  expect(resultOf(2).content[0].text).toContain('Thursdays');
}

async function servesTheConsole(cli) {
  const { url } = succeeds(run(cli, ['web', '--port', '0', '--json'])).json;
  try {
    const headers = { authorization: `Bearer ${new URL(url).searchParams.get('token')}` };
    const get = async (path) => {
      const response = await fetch(new URL(path, url), { headers });
      expect(response.status, path).toBe(200);
      return response.text();
    };
    const assets = [...(await get('/')).matchAll(/(?:src|href)="(\/[^"]+)"/g)].map(([, path]) => path);
    expect(assets.join()).toMatch(/\.js\b/);
    for (const asset of assets) expect(await get(asset)).not.toMatch(/^<!doctype/i);
    expect(await get('/api/search?q=kiln')).toContain('Thursdays');
  } finally {
    succeeds(run(cli, ['down']));
  }
}

/** Stands where PostgreSQL would, long enough to hear the driver's greeting. `test:sync` has the real one. */
async function loadsTheSyncDriver([program, ...args]) {
  let greeting = '';
  const server = createServer((socket) =>
    socket.once('data', (bytes) => {
      greeting = bytes.toString();
      socket.end();
    }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `postgres://ada@127.0.0.1:${server.address().port}/memory?sslmode=disable`;
  const child = spawn(program, [...args, 'sync', 'init', url], {
    env: box.env,
    cwd: box.home,
    stdio: 'ignore',
  });
  const [code] = await once(child, 'exit');
  server.close();
  expect([code, greeting]).toEqual([1, expect.stringContaining('user\0ada\0')]);
}

/** `cli` is a program and its first arguments. */
export async function expectEveryPartToWork(cli) {
  expect(run(cli, ['--version']).stdout.trim()).toBe(VERSION);
  harvestsInItsThread(cli);
  servesMcp(cli);
  await servesTheConsole(cli);
  await loadsTheSyncDriver(cli);
}
