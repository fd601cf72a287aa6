// The hook that runs before every tool call. It is built without the engine, which it loads only for a likely match.
import { resolveDataDir } from './data-dir.js';
import type { Action } from './hook-event-types.js';
import type { JsonObject } from './json.js';
import { createLogger, describeError } from './logger.js';
import { handOver, readPayload } from './stdio.js';
import { likelyTriggers } from './triggers.js';

/** The loader gives every hook this way to run another of its host's, in the same process. */
declare const runHookScript: (name: string) => void;

export const UNCHECKED = 'A rule could not be checked, so the action went ahead';

/** `actionOf` gives the folder too. The host's script `check-action` does the rest. */
export async function screenAction(
  shim: string,
  actionOf: (payload: JsonObject) => Action & { cwd: string },
): Promise<void> {
  const dataDir = resolveDataDir();
  try {
    const payload = await readPayload();
    const action = payload && actionOf(payload);
    // Install's rehearsal goes all the way, so that it proves both scripts.
    if (
      action &&
      (process.env.HIVE_MIND_REHEARSAL || likelyTriggers(dataDir, action, action.cwd).length > 0)
    ) {
      handOver(payload);
      return runHookScript('check-action');
    }
  } catch (error) {
    createLogger(dataDir, shim).error(`${UNCHECKED}: ${describeError(error)}`);
  }
  process.exit(0);
}
