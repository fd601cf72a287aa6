import { hostname } from 'node:os';
import { expect, test } from 'vitest';
import { box } from '#testing/isolate';
import { READS, WRITES } from '../src/server/api';
import { send, web } from './kit';

const ROUTES = [
  ...['', 'memory', 'page.js', 'page.css', 'icon.svg', 'nothing'].map((path) => ['GET', path]),
  ...Object.keys(READS).map((name) => ['GET', `api/${name}`]),
  ...Object.keys(WRITES).map((name) => ['POST', `api/${name}`]),
  ['OPTIONS', 'api/forget'],
];

test('every route refuses a foreign Host or Origin, and the API a request without the token', async () => {
  const { origin, token, port } = web();
  const authorization = `Bearer ${token}`;
  const refusals = [
    [401, {}],
    [401, { authorization: `${authorization}x` }],
    [401, { cookie: `hive-mind-${port}=${token}` }],
    [403, { authorization, host: `example.test:${port}` }],
    [403, { authorization, host: `127.0.0.1.example.test:${port}` }],
    [403, { authorization, origin: 'http://example.test' }],
    [403, { authorization, origin: `http://127.0.0.1:${port + 1}` }],
    [403, { authorization, origin: 'null' }],
    [403, { authorization, 'sec-fetch-site': 'same-site' }],
  ];
  for (const [method, path] of ROUTES) {
    for (const [status, headers] of refusals) {
      if (status === 401 && !path.startsWith('api/')) continue;
      const response = await send(`${origin}/${path}`, { method, headers });
      expect({ path, headers, status: response.status }).toEqual({ path, headers, status });
      expect(Object.keys(response.headers).join()).not.toMatch(/access-control|set-cookie/);
    }
  }
  const own = { authorization, host: `localhost:${port}`, origin: `http://localhost:${port}` };
  expect((await send(`${origin}/api/overview`, { headers: own })).status).toBe(200);
});

test('only with --lan does it answer to this machine’s name, and still not to any other', async () => {
  const statusesWith = async (...flags) => {
    const { origin, token } = web(...flags);
    const names = [`${hostname()}.local`, 'example.test'];
    const asked = names.map((host) => send(origin, { headers: { host, authorization: `Bearer ${token}` } }));
    const statuses = (await Promise.all(asked)).map(({ status }) => status);
    box.cli(['down']);
    return statuses;
  };
  expect([await statusesWith(), await statusesWith('--lan')]).toEqual([
    [403, 403],
    [200, 403],
  ]);
});

test('the first visit sets no cookie, and no log holds the token or a search', async () => {
  const { origin, token, log } = web();
  const { status, headers } = await send(`${origin}/memory?q=marmalade&token=${token}`);
  expect([status, headers['set-cookie']]).toEqual([200, undefined]);
  expect(headers).toMatchObject({ 'cache-control': 'no-store', 'referrer-policy': 'no-referrer' });
  expect(headers['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self'; /);
  expect(headers['content-security-policy']).not.toMatch(/unsafe|\*|data:|http/);

  await send(`${origin}/api/search?q=marmalade&limit=nonsense`, {
    headers: { authorization: `Bearer ${token}` },
  });
  expect(box.read(log)).toContain('started');
  expect([...box.filesHolding(token), ...box.filesHolding('marmalade')].map((path) => path.slice(4))).toEqual(
    ['console.json'],
  );
});

test('a body must be JSON, and small', async () => {
  const { origin, token } = web();
  const statusOf = async (body, type = 'application/json', more = {}) => {
    const headers = { authorization: `Bearer ${token}`, 'content-type': type, ...more };
    return (await send(`${origin}/api/correct`, { method: 'POST', headers, body })).status;
  };
  const large = JSON.stringify({ id: 'a', text: 'x'.repeat(270_000) });
  expect(await statusOf('{"id":"a","text":"b"}', 'text/plain')).toBe(415);
  expect(await statusOf('{"id":')).toBe(400);
  expect(await statusOf('null')).toBe(400);
  expect(await statusOf('', 'application/json', { 'content-length': large.length })).toBe(413);
  expect(await statusOf(large, 'application/json', { 'transfer-encoding': 'chunked' })).toBe(413);
  expect(await statusOf('{"id":"a","text":"b"}')).toBe(422);
});
