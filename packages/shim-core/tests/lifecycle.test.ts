import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { box } from '#testing/isolate';
import { createCliBridge } from '../src/cli-bridge';
import { createLifecycle } from '../src/lifecycle';
import { createLogger, DAY_MS, describeError } from '../src/logger';

const prompt = (text) => ({ type: 'prompt', source: 'acme', sessionId: 's', cwd: box.home, text });
const spooled = () => box.files(join(box.dataDir, 'spool')).length;
const later = (ms) => vi.setSystemTime(Date.now() + ms);

afterEach(() => vi.useRealTimers());

it('leaves a backend that does not answer alone for a while, and goes on spooling', async () => {
  const cli_path = box.write('cli.cjs', 'setInterval(() => {}, 1000)');
  const bridge = createCliBridge({ cli_path, timeout_ms: 100, max_retries: 0 });
  const requests = vi.spyOn(bridge, 'call');
  const lifecycle = createLifecycle({ shim: 'acme', bridge });
  for (const text of ['one', 'two']) expect(await lifecycle.handle(prompt(text))).toEqual({});
  expect([requests.mock.calls.length, spooled()]).toEqual([1, 2]);
  later(31_000);
  await lifecycle.handle(prompt('three'));
  expect([requests.mock.calls.length, spooled()]).toEqual([2, 3]);
});

it('warns at the third error within a minute, and not again for an hour', async () => {
  const lifecycle = createLifecycle({
    shim: 'acme',
    bridge: createCliBridge({ cli_path: box.path('gone.js') }),
  });
  const warned = [];
  for (const wait of [0, 0, 61_000, 0, 0, 0, 0, 0, 3_600_000, 0, 0]) {
    later(wait);
    warned.push(Number('warning' in (await lifecycle.handle(prompt('x')))));
  }
  expect(warned).toEqual([0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1]);
});

it('captures nothing while the settings cannot be read, since they may exclude the folder', async () => {
  box.write('.hive-mind/config.json', '{"exclude": ["~"],}');
  expect([await createLifecycle({ shim: 'acme' }).handle(prompt('x')), spooled()]).toEqual([{}, 0]);
  expect(box.read('.hive-mind/logs/acme.log')).toContain('line 1, is not valid JSON');
});

describe('the log', () => {
  it("has pino's line format", () => {
    createLogger(box.dataDir, 'acme').warn('hello', { event: 'prompt' });
    expect(JSON.parse(box.read('.hive-mind/logs/acme.log'))).toEqual({
      level: 40,
      time: expect.any(Number),
      pid: process.pid,
      hostname: expect.any(String),
      name: 'acme',
      event: 'prompt',
      msg: 'hello',
    });
  });

  it('is rotated daily and kept seven days', () => {
    const named = (days) => `acme.${new Date(Date.now() - days * DAY_MS).toISOString().slice(0, 10)}.log`;
    for (const days of [7, 8]) box.write(`.hive-mind/logs/${named(days)}`, 'old');
    const yesterday = new Date(Date.now() - DAY_MS);
    utimesSync(box.write('.hive-mind/logs/acme.log', 'yesterday'), yesterday, yesterday);
    createLogger(box.dataDir, 'acme').info('today');
    expect(box.files(join(box.dataDir, 'logs'))).toEqual([named(7), named(1), 'acme.log']);
    expect(box.read(`.hive-mind/logs/${named(1)}`)).toBe('yesterday');
  });

  it('takes no message that could quote a conversation', () => {
    expect(describeError(new SyntaxError('bad "aardvark\n    at aardvark"'))).toMatch(
      /^SyntaxError at (?!.*aardvark)/,
    );
  });
});
