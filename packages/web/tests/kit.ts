import { request } from 'node:http';
import { request as secureRequest } from 'node:https';
import { HOST_PROFILES } from '@hive-mind/cli';
import { answerCall } from '@hive-mind/engine';
import { createLifecycle, createLogger } from '@hive-mind/shim-core/internal';
import { box } from '#testing/isolate';
import { folderAt } from '#testing/memory';
import { createApp } from '../src/server/app';

/** Starts the built console. It leaves by itself when the test's home is removed. */
export function web(...flags) {
  const started = box.cli([
    'web',
    '--json',
    ...(flags.includes('--port') ? [] : ['--port', '0']),
    ...flags,
  ]).json;
  const { origin, searchParams } = new URL(started.url);
  return { ...started, origin, token: searchParams.get('token') };
}

/** Unlike `fetch`, it sends any header, Host included. */
export function send(url, { body, ...options } = {}) {
  return new Promise((resolve, reject) => {
    const secure = String(url).startsWith('https:');
    (secure ? secureRequest : request)(
      url,
      { agent: false, rejectUnauthorized: false, ...options },
      async (response) => {
        const certificate = response.socket.getPeerCertificate?.();
        const text = Buffer.concat(await response.toArray()).toString();
        resolve({ status: response.statusCode, headers: response.headers, text, certificate });
      },
    )
      .on('error', reject)
      .end(body);
  });
}

/** Calls the API in this process. Gives the answer, with its `status` if it is a refusal. */
async function call(path, init = {}) {
  const log = createLogger(box.dataDir, 'web');
  const app = createApp({
    folder: { ...folderAt(box.dataDir), hosts: HOST_PROFILES, terminals: false },
    token: 'key',
    lan: false,
    log,
    page: {},
  });
  const headers = { host: 'localhost', authorization: 'Bearer key', 'content-type': 'application/json' };
  const response = await app.request(`/api/${path}`, { ...init, headers });
  return { ...(await response.json()), ...(!response.ok && { status: response.status }) };
}

export const get = (name, params = {}) => call(`${name}?${new URLSearchParams(params)}`);
export const post = (name, input) => call(name, { method: 'POST', body: JSON.stringify(input) });

/** A live session, as its hooks would handle it. */
export function liveSession(source, sessionId, cwd = box.folder('shop'), { isPeer = false } = {}) {
  const bridge = {
    call: async ({ request, event }) =>
      answerCall(folderAt(box.dataDir), { request, event: isPeer ? event : undefined }),
  };
  const traits = HOST_PROFILES.find(({ id }) => id === source)?.traits;
  const lifecycle = createLifecycle({ shim: source, dataDir: box.dataDir, bridge });
  const handle = async (event) =>
    (await lifecycle.handle({ source, traits, sessionId, cwd, ...event })).context;
  let turns = 0;
  return {
    start: () => handle({ type: 'session-start' }),
    async turn(prompt, reply) {
      const turnId = `${sessionId}-${turns++}`;
      const injected = await handle({ type: 'prompt', text: prompt, turnId });
      await handle({ type: 'reply', text: reply, turnId });
      return injected;
    },
  };
}
