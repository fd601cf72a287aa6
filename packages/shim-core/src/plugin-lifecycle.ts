import { createCliBridge } from './cli-bridge.js';
import { HOOK_LAUNCHER, launcherPath } from './cli-call.js';
import { dataPath, resolveDataDir } from './data-dir.js';
import { EngineChild } from './engine-child.js';
import type { EngineBridge } from './engine-protocol.js';
import type { HookEvent } from './hook-event-types.js';
import { asArray, parseObject } from './json.js';
import { createLifecycle, HOOK_CLI_TIMEOUT_MS, type Lifecycle } from './lifecycle.js';
import { readIfExists } from './private-files.js';
import { likelyTriggers } from './triggers.js';

/** In a plugin's installed copy, the data folder follows this. A host may run that copy from anywhere. */
export const DATA_DIR_MARK = 'hive-mind-data-dir=';

/** A plugin has no entry in a config to add or leave out, so it asks what `install` recorded. */
function hasVariant(dataDir: string, shim: string, variant: string): boolean {
  const record = parseObject(readIfExists(dataPath(dataDir, 'runtime', shim, 'install.json')) ?? '');
  return asArray(record?.variants).includes(variant);
}

/** A plugin sees every tool call. This gives the event as far as there is anything to do for it. */
export function narrowed(
  event: HookEvent,
  installedIn: string,
  dataDir = installedIn,
): HookEvent | undefined {
  const has = (variant: string) => hasVariant(installedIn, event.source, variant);
  if (event.type === 'failure') return has('failureHints') ? event : undefined;
  if (event.type === 'before-edit') return has('guardEdits') ? event : undefined;
  if (event.type !== 'before-action') return event;
  const guardsEdits = Boolean(event.guardsEdits && event.files?.length && has('guardEdits'));
  try {
    return guardsEdits || likelyTriggers(dataDir, event, event.cwd).length > 0
      ? { ...event, guardsEdits }
      : undefined;
  } catch {
    // The lifecycle meets the same fault, and logs it.
    return event;
  }
}

/** The lifecycle for code that lives in a host's process: it spools, then asks the installed engine. */
export function createPluginLifecycle(shim: string): Lifecycle & { close(): void } {
  const installedIn = DATA_DIR_MARK.slice(DATA_DIR_MARK.indexOf('=') + 1);
  let engine: { child: EngineChild; version: string } | undefined;
  /** An upgrade, or another data folder, gets a new child. */
  const engineOf = (pointer: string, dataDir: string): EngineBridge => ({
    call(call) {
      const version = pointer + dataDir;
      if (engine?.version !== version || engine.child.isOver) {
        engine?.child.retire();
        engine = { version, child: new EngineChild(launcherPath(installedIn, HOOK_LAUNCHER), shim, dataDir) };
      }
      return engine.child.call(call);
    },
  });
  return {
    close: () => engine?.child.retire(),
    async handle(event) {
      try {
        // Read each time, since a host outlives upgrades. Like a hook, a plugin whose runtime is gone does nothing.
        const pointer = readIfExists(dataPath(installedIn, 'runtime', shim, 'current'));
        if (pointer === undefined) return {};
        const dataDir = process.env.HIVE_MIND_DATA_DIR ? resolveDataDir() : installedIn;
        const wanted = narrowed(event, installedIn, dataDir);
        if (!wanted) return {};
        const cli_path = pointer.split('\n')[2];
        const bridge = cli_path
          ? createCliBridge({ cli_path, data_dir: dataDir, timeout_ms: HOOK_CLI_TIMEOUT_MS, max_retries: 0 })
          : engineOf(pointer, dataDir);
        return await createLifecycle({ shim, dataDir, bridge }).handle(wanted);
      } catch {
        return {};
      }
    },
  };
}
