import { resolveDataDir } from './data-dir.js';
import type { HookEvent } from './hook-event-types.js';
import type { JsonObject } from './json.js';
import { createLifecycle, type HookResult, type LifecycleOptions } from './lifecycle.js';
import { createLogger, describeError } from './logger.js';
import { readPayload, writeStdout } from './stdio.js';

export interface StdinHook extends Pick<LifecycleOptions, 'shim' | 'briefing' | 'bridge'> {
  /** The event that a payload stands for, or nothing if it is not ours to handle. */
  translate(payload: JsonObject): HookEvent | undefined;
  /** What the host accepts on stdout, or nothing to stay silent. */
  respond?(result: HookResult): object | undefined;
}

/** What the host is to be told, if anything. Rejects if the payload cannot be translated. */
export async function answerHook(
  hook: StdinHook,
  payload: JsonObject,
  dataDir: string,
): Promise<object | undefined> {
  const event = hook.translate(payload);
  const result = event && (await createLifecycle({ ...hook, dataDir }).handle(event));
  return result && hook.respond?.(result);
}

/** The whole life of a hook process: one payload in, one answer out, and exit 0 whatever happens. */
export async function runStdinHook(hook: StdinHook): Promise<never> {
  const dataDir = resolveDataDir();
  try {
    const payload = await readPayload();
    const answer = payload && (await answerHook(hook, payload, dataDir));
    if (answer) writeStdout(JSON.stringify(answer));
  } catch (error) {
    createLogger(dataDir, hook.shim).error(describeError(error));
  }
  process.exit(0);
}
