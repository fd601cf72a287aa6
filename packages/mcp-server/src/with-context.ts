import { catchUp, type Memory, openMemory, wakeSync } from '@hive-mind/core';
import { resolveProject } from '@hive-mind/shim-core/internal';
import type { Caller, ToolContext } from './tool.js';

/** A caller has a deadline of its own, and a save loses nothing by waiting in the spool. */
const TOOL_BUSY_MS = 1000;

/** Settings, project and stores are read afresh for each call, so a server that runs for days keeps nothing stale. */
export async function withContext<Result>(
  dataDir: string,
  caller: Caller,
  work: (context: ToolContext) => Result,
  { writes = false } = {},
): Promise<Awaited<Result>> {
  const project = resolveProject(caller.cwd, caller.host);
  let opened: Memory | undefined;
  const memory = () => {
    if (!opened) {
      opened = openMemory(dataDir, { store: caller.store, busyMs: TOOL_BUSY_MS });
      catchUp(opened, project);
    }
    return opened;
  };
  try {
    return await work({ dataDir, caller, project, memory });
  } finally {
    opened?.close();
    // On a host without hooks, nothing else would send the change.
    if (writes && opened) wakeSync(opened);
  }
}
