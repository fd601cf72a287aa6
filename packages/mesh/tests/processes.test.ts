import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { HOST_PROFILES } from '@hive-mind/cli';
import { describe, expect, it, onTestFinished } from 'vitest';
import { box } from '#testing/isolate';
import { builtCommand, IS_WINDOWS, REPO } from '#testing/sandbox';
import { acquireLock } from '../src/locks';
import { describeFromPs, isRunning, markOf } from '../src/processes';
import { as, shop, statuses, wait } from './kit';

/** A host with a plugin: it loads the lifecycle, which reaches the mesh through the CLI. */
const HOST = `
const { createCliBridge, createLifecycle } = require(${JSON.stringify(join(REPO, 'packages/shim-core/dist/index.cjs'))});
const lifecycle = createLifecycle({ shim: 'test', bridge: createCliBridge({ timeout_ms: 30000 }) });
require('node:readline').createInterface({ input: process.stdin }).on('line', async (line) =>
  console.log(JSON.stringify(await lifecycle.handle(JSON.parse(line)))));`;

function startHost(program, source, before = []) {
  const env = { ...box.env, HIVE_MIND_CLI: builtCommand('hive-mind-cli') };
  const child = spawn(process.execPath, [...before, box.write(`${program}.cjs`, HOST)], { env, cwd: shop() });
  onTestFinished(() => child.kill());
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const traits = HOST_PROFILES.find(({ id }) => id === source)?.traits;
  return {
    async fire(sessionId, type, fields = {}) {
      child.stdin.write(
        `${JSON.stringify({ source, traits, sessionId, cwd: shop(), type, text: 'ok', ...fields })}\n`,
      );
      return JSON.parse((await answers.next()).value).context ?? '';
    },
    kill: () => child.kill('SIGKILL') && once(child, 'exit'),
  };
}

describe.skipIf(IS_WINDOWS)("a host's process", () => {
  it('keeps its session live, ends it on /clear, and makes it stale when killed', async () => {
    const claude = startHost('claude', 'claude-code');
    await claude.fire('one', 'session-start');
    expect(await claude.fire('two', 'session-start', { reason: 'clear' })).toBe('');
    wait(300);
    expect(statuses()).toEqual({ 'claude-a': 'exited', 'claude-b': 'idle' });
    await claude.kill();
    expect(statuses()['claude-b']).toBe('stale');
  });

  it('says nothing of one session among many', async () => {
    const codex = startHost('codex', 'codex');
    await codex.fire('one', 'session-start');
    expect(await codex.fire('two', 'session-start', { reason: 'resume' })).toContain('[peer] codex-a: idle');
    wait(31);
    expect(statuses()).toEqual({ 'codex-a': 'stale', 'codex-b': 'stale' });
  });

  it('is not mistaken for a wrapper that ends with the hook', async () => {
    const wrapper = startHost('timeout', 'claude-code');
    await wrapper.fire('one', 'session-start');
    await wrapper.kill();
    expect(statuses()).toEqual({ 'claude-a': 'idle' });
  });

  it('can change under a session that resumes without a word', async () => {
    const first = startHost('opencode', 'opencode');
    await first.fire('one', 'prompt');
    await first.kill();
    const second = startHost('opencode', 'opencode');
    await second.fire('one', 'prompt');
    expect(statuses()).toEqual({ 'opencode-a': 'busy' });
    as('ada')(acquireLock, 'a.ts');
    expect(await second.fire('one', 'before-edit', { files: ['a.ts'] })).toContain('ada holds "a.ts"');
  });

  it('keeps the name that `run` gave it across /clear', async () => {
    const run = [builtCommand('hive-mind-cli'), 'run', '--peer', 'reviewer', '--', 'node'];
    const claude = startHost('claude', 'claude-code', run);
    await claude.fire('one', 'session-start');
    await claude.fire('two', 'session-start', { reason: 'clear' });
    await claude.fire('two', 'prompt');
    expect(statuses()).toEqual({ reviewer: 'busy' });
  });
});

it('knows a process by more than its number', () => {
  const own = markOf(process.pid);
  expect([isRunning(own), isRunning({ ...own, started: undefined })]).toEqual([true, true]);
  expect([isRunning({ ...own, started: 'earlier' }), isRunning({ ...own, place: 'elsewhere' })]).toEqual([
    false,
    undefined,
  ]);
});

it.skipIf(!existsSync('/bin/ps'))('reads a process from ps, for systems without /proc', () => {
  expect(describeFromPs(process.pid)).toMatchObject({
    parent: process.ppid,
    argv: expect.arrayContaining([expect.stringContaining('node')]),
  });
});
