import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UserError } from '@hive-mind/core';
import { startable } from '@hive-mind/kit';
import { type Env, errorCode, runProcess } from '@hive-mind/shim-core/internal';
import { type Learner, type OneShot, type Program, Unavailable } from './learner.js';

const VERSION_TIMEOUT_MS = 10_000;
/** The caller's signal is the deadline. This is the longest that a timer can wait. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;

const start = async (program: string, args: string[], options: Parameters<typeof runProcess>[2]) =>
  runProcess(...startable(program, args), options);

export async function isInstalled({ program }: OneShot): Promise<boolean> {
  const ran = await start(program, ['--version'], { timeoutMs: VERSION_TIMEOUT_MS }).catch(() => undefined);
  return ran?.code === 0;
}

function programIn(folder: string, name: string, signal: AbortSignal): Program {
  // Hooks that an administrator manages run whatever the flags say.
  const quiet: Env = { ...process.env, HIVE_MIND_DISABLE: '1' };
  return {
    async run(args, { input, env } = {}) {
      const options = { input, env: { ...quiet, ...env }, cwd: folder, signal, timeoutMs: NO_TIMEOUT_MS };
      const ran = await start(name, args, options).catch((error: unknown) => {
        if (error instanceof UserError) throw new Unavailable(error.message);
        throw new Unavailable(`\`${name}\` could not be started (${errorCode(error)}). Is it on PATH?`);
      });
      signal.throwIfAborted();
      return ran;
    },
    write(file, text) {
      writeFileSync(join(folder, file), text);
      return join(folder, file);
    },
  };
}

export function hostLearner(id: string, oneShot: OneShot): Learner {
  return {
    reader: id,
    recipient: oneShot.recipient(process.env),
    isChosenByEnv: Object.keys(process.env).some((name) => oneShot.providerVariables.test(name)),
    async ask(question, signal) {
      const folder = mkdtempSync(join(tmpdir(), 'hive-mind-learn-'));
      try {
        return await oneShot.ask(question, programIn(folder, oneShot.program, signal), process.env);
      } finally {
        rmSync(folder, { recursive: true, force: true });
      }
    },
  };
}
