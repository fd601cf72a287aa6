import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { tryLock } from '@hive-mind/core';
import { describe, expect, it, vi } from 'vitest';
import { HostSession, install } from '#testing/host-session';
import { box } from '#testing/isolate';
import { IS_WINDOWS } from '#testing/sandbox';
import { claudeCode as fixture } from '../../claude-code-hooks/tests/fixture';
import { learnPath } from '../src/files';
import { CENTS, cli, DECISION, learned, next, RULE, said, shop, start, startServer, useShop } from './kit';

useShop();

const sessions = (count) =>
  Array.from({ length: count }, (_, at) => said(`s${at}`, 9 - at, [`Task ${at}: ${CENTS[0]}`, CENTS[1]]));
const tasksIn = ({ requests }) =>
  requests.map(({ messages }) => Number(/Task (\d)/.exec(messages[1].content)[1]));

async function run({ url }, ...flags) {
  const { code, stdout, stderr } = await start('learn', '--with', url, '--yes', '--json', ...flags).done;
  return { code, stderr, ...JSON.parse(stdout || '{}') };
}

it('says what would go where, and sends nothing without a yes', async () => {
  const server = await startServer(() => []);
  sessions(2);
  said('live', 0, CENTS);
  const { code, stderr } = await start('learn', '--with', server.url).done;
  expect(stderr).toMatch(
    new RegExp(
      `2 sessions, about [\\d,]+ tokens, would go to the server at ${server.url}:\n.*acme/shop.*\n1 session may still be going`,
    ),
  );
  expect([code, server.requests]).toEqual([2, []]);
});

it('sends exactly what a dry run shows, and counts what it spends', async () => {
  const server = await startServer(() => [DECISION, { ...RULE, quote: 'never said at all' }]);
  sessions(1);
  const dry = await run(server, '--dry-run');
  expect([server.requests, existsSync(join(box.dataDir, 'learn'))]).toEqual([[], false]);
  box.env.HIVE_MIND_LEARN_API_KEY = 'made-up';
  expect(await run(server)).toMatchObject({ code: 0, sessions: 1, accepted: 1, rejected: 1, tokens: 1000 });
  expect(server.requests).toMatchObject([
    {
      url: '/v1/chat/completions',
      model: 'small',
      messages: [{ content: dry.system }, { content: dry.jobs[0].prompt }],
      headers: { authorization: 'Bearer made-up' },
    },
  ]);
  expect(server.requests[0].tools).toBeUndefined();
  expect(await run(server)).toMatchObject({ code: 0, sessions: 0 });
  expect(cli('status').stdout).toContain('1,000 tokens today');
});

it('keeps a project that is limited to some hosts from a server, unless it is named too', async () => {
  const server = await startServer(() => []);
  sessions(1);
  box.settings({ project_hosts: { '~/shop': ['codex'] } });
  expect([(await run(server, '--dry-run')).jobs, (await run(server)).sessions]).toEqual([[], 0]);
  box.settings({ project_hosts: { '~/shop': ['codex', '127.0.0.1'] } });
  expect((await run(server)).sessions).toBe(1);
});

it.each([
  ['malformed JSON', '{"facts": [{"kind": "ru', 'not valid JSON'],
  ['JSON of another shape', '{"notes": []}', 'a list named "facts"'],
  ['an error', 500, 'HTTP 500'],
  ['a timeout', undefined, 'no answer within 1 s'],
])('goes on after %s, and leaves that job for the next run', async (_, reply, cause) => {
  const server = await startServer((_, nth) => (nth === 1 ? reply : [DECISION]));
  sessions(2);
  expect(await run(server, '--timeout', '1')).toMatchObject({
    code: 1,
    failed: 1,
    sessions: 1,
    stderr: expect.stringContaining(cause),
  });
  expect(await run(server)).toMatchObject({ code: 0, sessions: 1 });
  expect(tasksIn(server)).toEqual([0, 1, 0]);
});

it.each([
  [429, 'rate or usage limit', [0, 1]],
  [401, 'login', [0, 1]],
  [500, '3 jobs in a row', [0, 1, 2, 3]],
])('stops at HTTP %i, and keeps what is done', async (status, cause, asked) => {
  const server = await startServer((_, nth) => (nth === 1 ? [DECISION] : status));
  sessions(5);
  expect(await run(server)).toMatchObject({ code: 1, accepted: 1, stopped: expect.stringContaining(cause) });
  expect([tasksIn(server), learned().length]).toEqual([asked, 1]);
  expect(next().prompt).toContain('Task 1');
});

it.each(['SIGKILL', 'SIGINT'])(
  'runs one at a time, and resumes at once after %s in mid-job',
  async (signal) => {
    const server = await startServer((_, nth) => (nth === 2 ? undefined : [DECISION]));
    sessions(2);
    const first = start('learn', '--with', server.url, '--yes');
    await vi.waitFor(() => expect(server.requests).toHaveLength(2), { timeout: 20_000 });
    expect(next()).toBeUndefined();
    expect((await run(server)).stderr).toContain('Another `learn` is running');
    first.child.kill(signal);
    await first.done;
    expect(await run(server)).toMatchObject({ code: 0, sessions: 1 });
    expect([tasksIn(server), learned().length]).toEqual([[0, 1, 1], 2]);
    // The call that was cut off is not taken to have been free.
    expect(cli('status', '--json').json.learning.tokens).toBeGreaterThan(2500);
  },
);

it('lets no session that keeps failing hold up the others, and charges nothing for a refused request', async () => {
  const server = await startServer((prompt) => (prompt.includes('Task 3') ? [DECISION] : 404));
  sessions(4);
  const runs = [await run(server), await run(server), await run(server)];
  expect(runs.map(({ tokens }) => tokens)).toEqual([0, 0, 1000]);
});

it('names the cause when it cannot ask', async () => {
  sessions(1);
  expect((await run(await startServer(() => [], ['one', 'two']))).stopped).toContain('--model: one, two');
  expect(cli('learn', '--with', 'gemini')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('claude-code, codex'),
  });
  expect(cli('learn').stderr).toContain('No agent that can be asked is on PATH');
  expect(cli('learn', '--with', 'codex', '--yes').stdout).toContain('`codex` could not be started');
  expect(cli('status', '--json').json.learning).toBeUndefined();
});

describe('in the background', () => {
  const isRunning = () => {
    const release = tryLock(learnPath(box.dataDir, 'backgroundLock'));
    release?.();
    return !release || existsSync(learnPath(box.dataDir, 'due'));
  };
  const until = (check) => vi.waitFor(check, { timeout: 20_000, interval: 100 });

  function talk(commands, options = {}) {
    const live = new HostSession(box, fixture, commands, shop, options);
    live.turn(`Task 9: ${CENTS[0]}`, CENTS[1]);
    return () => live.fire([{ ...fixture.start(live)[0], hook_event_name: 'SessionEnd' }]);
  }

  it('does nothing until it is turned on, and then learns a session when it ends', async () => {
    const server = await startServer(() => [DECISION]);
    const commands = install(box, fixture);
    box.settings({ learn_with: server.url });
    talk(commands)();
    expect(existsSync(join(box.dataDir, 'learn'))).toBe(false);

    box.settings({ learn_with: server.url, learn_after_session: true });
    const end = talk(commands);
    await until(() => expect(learned()).toHaveLength(1));
    expect(isRunning()).toBe(true);
    end();
    await until(() => expect([learned().length, isRunning()]).toEqual([2, false]));
    expect(server.requests).toHaveLength(2);
  });

  it('keeps within the daily budget', async () => {
    const server = await startServer(() => [DECISION]);
    sessions(5);
    const commands = install(box, fixture);
    box.settings({ learn_with: server.url, learn_after_session: true, learn_daily_tokens: 3500 });
    for (const _ of [1, 2]) {
      talk(commands)();
      await until(() => expect(isRunning()).toBe(false));
    }
    expect(tasksIn(server)).toEqual([0, 1]);
    expect(cli('status').stdout).toContain(
      '2,000 tokens today, 2,000 tokens in all; in the background, up to 3,500 tokens a day',
    );
  });

  it.skipIf(IS_WINDOWS)(
    "sends no other project through a provider that one session's environment chooses",
    async () => {
      said('other', 9, ['The blog is slow.', 'Cached.'], { cwd: box.repo('blog') });
      const commands = install(box, fixture);
      box.write(
        join(box.bin, 'claude'),
        `#!/bin/sh\ncat >> '${box.path('sent')}'\necho '{"structured_output":{"facts":[]}}'\n`,
        0o755,
      );
      box.settings({ learn_with: 'claude-code', learn_after_session: true });
      talk(commands, { cwd: shop, env: { ANTHROPIC_BASE_URL: 'http://gateway.invalid' } })();
      await until(() => expect(isRunning()).toBe(false));
      expect([box.read('sent').includes('Task 9'), box.read('sent').includes('The blog')]).toEqual([
        true,
        false,
      ]);
      talk(commands, { cwd: shop })();
      await until(() => expect([isRunning(), box.read('sent').includes('The blog')]).toEqual([false, true]));
    },
  );

  it('rests after a rate limit, and says so in `status`', async () => {
    const server = await startServer(() => 429);
    const commands = install(box, fixture);
    box.settings({ learn_after_session: true });
    expect(cli('status').stdout).toContain('does nothing until "learn_with"');
    sessions(1);
    box.settings({ learn_with: server.url, learn_after_session: true });
    for (const _ of [1, 2]) {
      talk(commands)();
      await until(() => expect(isRunning()).toBe(false));
    }
    expect([server.requests.length, cli('status').stdout]).toEqual([
      1,
      expect.stringContaining('rate or usage limit'),
    ]);
  });

  it('keeps no hook waiting for the model, and ends with a purge', async () => {
    const server = await startServer(() => undefined);
    sessions(1);
    const commands = install(box, fixture);
    box.settings({ learn_with: server.url, learn_after_session: true });
    talk(commands)();
    await until(() => expect(server.requests).toHaveLength(1));
    talk(commands)();
    expect(box.command('claude-code-hooks', ['uninstall', '--purge', '--yes']).code).toBe(0);
    await until(() => expect(server.requests[0].socket.destroyed).toBe(true));
    expect([server.requests.length, existsSync(box.dataDir)]).toEqual([1, false]);
  });
});
