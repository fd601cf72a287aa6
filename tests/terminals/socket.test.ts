import { once } from 'node:events';
import { createRequire } from 'node:module';
import { expect, it, onTestFinished } from 'vitest';
import { box } from '#testing/isolate';
import { REPO } from '#testing/sandbox';
import { tmuxOf } from '#testing/tmux';
import { send, web } from '../../packages/web/tests/kit';
import { cli, fileSoon, howStarted, recorder, screenOf, shop, soon } from './kit';

const { WebSocket } = createRequire(`${REPO}packages/web/`)('ws');

/** Gives the status with which the socket is refused, or what a page would have of it. */
function connect({ origin, token }, { peer = 'a', draws = true, ...options } = {}) {
  const query = new URLSearchParams({ project: shop(), peer });
  const protocols = ['hive-mind-terminal', ...(token ? [token] : [])];
  const socket = new WebSocket(`${origin.replace('http', 'ws')}/api/terminal?${query}`, protocols, {
    origin,
    rejectUnauthorized: false,
    ...options,
  });
  const view = {
    socket,
    text: '',
    sizes: [],
    say: (message) => socket.send(JSON.stringify(message)),
    closed: once(socket, 'close').catch(() => []),
  };
  socket.on('message', (data, isBinary) => {
    if (!isBinary) return view.sizes.push(...[JSON.parse(data).repaint ?? []].flat());
    view.text += data;
    if (draws) view.say({ drawn: data.length });
  });
  onTestFinished(() => socket.terminate());
  return new Promise((resolve) =>
    socket
      .on('open', () => resolve(view))
      .on('error', () => {})
      .on('unexpected-response', (_, { statusCode }) => resolve(statusCode)),
  );
}

function started() {
  recorder('agent');
  cli('peer', 'start', 'a', '--', 'agent');
}

it('is not there without --terminals', async () => {
  started();
  const served = web();
  expect(await connect(served)).toEqual(expect.any(Number));
  const headers = { authorization: `Bearer ${served.token}`, 'content-type': 'application/json' };
  const body = JSON.stringify({ project: shop(), name: 'a' });
  expect((await send(`${served.origin}/api/stop-peer`, { method: 'POST', headers, body })).text).toContain(
    'Terminals are off',
  );
});

it("refuses a missing or wrong token, a foreign host or origin, and a pane that is no peer's", async () => {
  started();
  cli('peer', 'tag', 'x', '--peer', 'paneless');
  const pane = tmuxOf(box).open(shop(), 'cat');
  const served = web('--terminals');
  expect([await connect({ ...served, token: '' }), await connect({ ...served, token: 'guess' })]).toEqual([
    401, 401,
  ]);
  for (const options of [
    { origin: 'http://example.test' },
    { origin: 'http://127.0.0.1:1' },
    { origin: undefined },
    { origin: 'http://example.test', headers: { host: 'example.test' } },
  ])
    expect(await connect(served, options)).toBe(403);
  for (const peer of [pane, 'paneless', 'nobody']) expect(await connect(served, { peer })).toBe(404);
});

it('carries keys, pastes and a size over HTTPS, stores none of it, and is found again after `down`', async () => {
  started();
  const view = await connect(web('--terminals', '--lan'));
  await soon(() => view.text).toContain('recording');
  view.say({ keys: "'; kill-server é\r" });
  await fileSoon('typed').toBe("'; kill-server é\n");
  view.say({ paste: 'marmalade\n' });
  view.say({ room: { cols: 61, rows: 17 } });
  await soon(() => view.sizes.at(-1)).toEqual({ cols: 61, rows: 17 });
  cli('down');
  await view.closed;
  expect(box.filesHolding('marmalade')).toEqual([]);
  const again = await connect(web('--terminals'));
  await soon(() => again.text).toContain('marmalade');
});

it.each([
  ['the agent ends', () => cli('inject', 'a', 'exit')],
  ['it is let go of', () => cli('peer', 'stop', 'a')],
  ['its folder is excluded', () => box.settings({ exclude: [shop()] })],
])("shows nothing of the user's other panes, and closes when %s", async (_, end) => {
  recorder('agent');
  const own = tmuxOf(box);
  const pane = own.open(shop(), 'bash', '--norc');
  const other = own.run('split-window', '-d', '-P', '-F', '#{pane_id}', 'cat');
  own.type(pane, 'agent');
  await howStarted();
  cli('peer', 'attach', 'a', '--pane', pane);
  const served = web('--terminals');
  const view = await connect(served);
  own.type(other, 'a secret');
  view.say({ room: { cols: 40, rows: 10 } });
  view.say({ keys: '\x02chello\r' });
  await soon(() => view.text).toContain('hello');
  expect([view.text.includes('secret'), own.run('list-windows', '-F', '#{window_width}')]).toEqual([
    false,
    '140',
  ]);
  end();
  await view.closed;
  expect(await connect(served)).toBe(404);
});

it('sends a stalled browser no more, lets the program run on, and repaints once it has caught up', async () => {
  cli('peer', 'start', 'a', '--', 'sh', '-c', 'read x; seq 1000000; echo finished; cat');
  const view = await connect(web('--terminals'), { draws: false });
  await soon(() => view.sizes).toHaveLength(1);
  view.say({ keys: '\r' });
  await soon(() => screenOf('a')).toContain('finished');
  expect(view.text.length).toBeLessThan(2 ** 20);
  view.say({ drawn: Buffer.byteLength(view.text) });
  await soon(() => view.text).toContain('finished');
  view.say({ keys: 'still live' });
  await soon(() => view.text).toContain('still live');
});
