import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import { box } from '#testing/isolate';
import { type Driver, hostEnv } from './drivers';
import type { Model } from './mock-model';

/** A host takes keys that come too close together for a paste. */
const BETWEEN_KEYS_MS = 400;

/** The real host's own UI, in a tmux server that ends with the test. */
export function openTerminal(driver: Driver, model: Model, cwd: string, args: string[] = []) {
  driver.skipFirstRun?.(cwd);
  const env = { ...hostEnv(driver, model, cwd), TERM: 'xterm-256color' };
  const socket = box.path('tmux.sock');
  const tmux = (...words: string[]) =>
    execFileSync('tmux', ['-S', socket, '-f', '/dev/null', ...words], { cwd, env, encoding: 'utf8' });
  tmux(
    'new-session',
    '-d',
    '-x',
    '140',
    '-y',
    '60',
    'sh',
    '-c',
    '"$@"; echo EXITED; sleep 600',
    'sh',
    join(box.bin, driver.program),
    ...args,
  );
  const pid = Number(tmux('display-message', '-p', '#{pid}'));
  onTestFinished(() => {
    process.kill(pid);
  });

  const screen = () => tmux('capture-pane', '-p');
  async function press(...keys: string[]) {
    for (const key of keys) {
      await setTimeout(BETWEEN_KEYS_MS);
      tmux('send-keys', key);
    }
  }
  return {
    screen,
    press,
    paste(text: string) {
      tmux('set-buffer', text);
      tmux('paste-buffer', '-p');
    },
    shows: (text: string | RegExp) => expect.poll(screen, { timeout: 60_000, interval: 200 }).toMatch(text),
    async say(text: string) {
      await setTimeout(BETWEEN_KEYS_MS);
      tmux('send-keys', '-l', text);
      await press('Enter');
    },
  };
}
