import { existsSync } from 'node:fs';
import { expect, it, vi } from 'vitest';
import { box } from '#testing/isolate';
import { builtCommand, IS_WINDOWS } from '#testing/sandbox';
import { createCliBridge } from '../src/cli-bridge';

const CLI = builtCommand('hive-mind-cli');
const frame = (content, cwd = box.folder('shop'), timestamp_iso = new Date().toISOString()) => ({
  content,
  importance: 'temporary',
  scope: 'session',
  source: 'cursor',
  metadata: { cwd, timestamp_iso },
});

/** A stand-in for the CLI that notes each start. `attempt` counts from 1. */
function standIn(body: string) {
  const log = box.path('attempts');
  const cli_path = box.write(
    'cli.cjs',
    `const fs = require('fs'); fs.appendFileSync(${JSON.stringify(log)}, JSON.stringify(process.argv) + '\\n');
     const attempt = fs.readFileSync(${JSON.stringify(log)}, 'utf8').split('\\n').length - 1; ${body}`,
  );
  return { cli_path, attempts: () => box.read(log).trim().split('\n') };
}

it('saves and recalls frames, redacted, in their own project only', async () => {
  const bridge = createCliBridge({ cli_path: CLI, cwd: box.folder('shop') });
  const { id, success } = await bridge.saveMemory(frame('Cents, with API_KEY=abc123.'));
  await bridge.saveMemory(frame('Cents elsewhere.', box.folder('other')));
  expect(success).toBe(true);
  expect(await bridge.recallMemory('cents', { limit: 5 })).toMatchObject([
    {
      id,
      content: 'Cents, with API_KEY=[redacted]',
      importance: 'temporary',
      scope: 'session',
      source: 'cursor',
      metadata: { cwd: box.path('shop') },
    },
  ]);
  expect(await bridge.recallMemory('zebra')).toEqual([]);
});

it('stores a save once when the CLI dies after committing it, and keeps the text off the command line', async () => {
  const { cli_path, attempts } = standIn(
    `if (attempt === 1) process.on('exit', () => { process.exitCode = 1; }); require(${JSON.stringify(CLI)});`,
  );
  expect((await createCliBridge({ cli_path }).saveMemory(frame('Aardvark.'))).success).toBe(true);
  expect([attempts().length, box.frames().length]).toEqual([2, 1]);
  expect(attempts().join()).not.toContain('Aardvark');
});

it.each([
  ['a crash', 'process.exit(1)', 'crashed', 3],
  ['a locked store', `console.log('{"ok":true,"isError":true,"retryable":true}')`, 'busy', 3],
  ['wrong usage', 'process.exit(2)', 'rejected', 1],
  ["a tool's error", `console.log('{"ok":true,"isError":true}')`, 'rejected', 1],
  ['an answer that is not JSON', 'console.log("hello")', 'rejected', 1],
])('on %s', async (_, body, failure, expected) => {
  const { cli_path, attempts } = standIn(body);
  await expect(createCliBridge({ cli_path }).recallMemory('x')).rejects.toMatchObject({ failure });
  expect(attempts()).toHaveLength(expected);
});

it.each(['gone', 'gone.js'])('says that a CLI called %s is missing', (name) =>
  expect(createCliBridge({ cli_path: box.path(name) }).recallMemory('x')).rejects.toMatchObject({
    failure: 'missing',
  }),
);

it.skipIf(IS_WINDOWS)('kills a CLI that overruns, and its children, though they ignore SIGTERM', async () => {
  const cli_path = box.write(
    'cli',
    '#!/bin/sh\ntrap "" TERM\nsleep 60 &\necho $$ $! > "$HOME/pids"\nwait\n',
    0o755,
  );
  await expect(
    createCliBridge({ cli_path, timeout_ms: 700, max_retries: 0 }).recallMemory('x'),
  ).rejects.toMatchObject({ failure: 'timeout' });
  const isRunning = (pid) => /^[^Z]/.test(box.run('/bin/ps', ['-o', 'stat=', '-p', pid]).stdout);
  await vi.waitFor(() => expect(box.read('pids').trim().split(' ').filter(isRunning)).toEqual([]));
});

it('switches the workspace of one bridge only', async () => {
  const [switched, other] = [0, 1].map(() => createCliBridge({ cli_path: CLI, cwd: box.folder('shop') }));
  expect(await switched.switchWorkspace('~/side.mind')).toEqual({ active: box.path('side.mind') });
  await switched.saveMemory(frame('On the side.'));
  await other.saveMemory(frame('On the main side.'));
  const recalled = async (bridge) => (await bridge.recallMemory('side')).map(({ content }) => content);
  expect([await recalled(switched), await recalled(other)]).toEqual([
    ['On the side.'],
    ['On the main side.'],
  ]);

  await other.switchWorkspace(box.folder('elsewhere'));
  expect(await recalled(other)).toEqual([]);
  await expect(other.switchWorkspace('~/nothing')).rejects.toThrow('neither');
  expect(existsSync(box.path('.hive-mind/config.json'))).toBe(false);
});

it('compacts one session or all', async () => {
  const bridge = createCliBridge({ cli_path: CLI });
  await bridge.saveMemory(frame('Old.', box.home, '2020-01-01T00:00:00Z'));
  expect([await bridge.compactMemory('another'), await bridge.compactMemory()]).toEqual([
    { merged: 0 },
    { merged: 1 },
  ]);
});

it('saves nothing under pause', async () => {
  box.cli(['pause']);
  expect((await createCliBridge({ cli_path: CLI }).saveMemory(frame('Aardvark.'))).success).toBe(false);
  expect(box.filesHolding('aardvark')).toEqual([]);
});
