import { announceWrite, catchUp, type DataFolder, type Memory, openMemory } from '@hive-mind/core';
import type { Caller, ToolContext } from '@hive-mind/kit/tools';
import { resolveProject } from '@hive-mind/shim-core/internal';

/** A caller has a deadline of its own, and a save loses nothing by waiting in the spool. */
const TOOL_BUSY_MS = 1000;

/** Settings, project and stores are read afresh for each call, so a server that runs for days keeps nothing stale. */
export async function withContext<Result>(
  folder: DataFolder,
  caller: Caller,
  work: (context: ToolContext) => Result,
  { writes = false } = {},
): Promise<Awaited<Result>> {
  const project = resolveProject(caller.cwd, caller.host);
  let opened: Memory | undefined;
  const memory = () => {
    if (!opened) {
      opened = openMemory(
        folder,
        { kind: 'tool', host: caller.host, project, folder: caller.cwd },
        { store: caller.store, busyMs: TOOL_BUSY_MS },
      );
      catchUp(opened, project);
    }
    return opened;
  };
  try {
    return await work({ ...folder, caller, project, memory });
  } finally {
    opened?.close();
    // On a host without hooks, nothing else would send the change.
    if (writes && opened) announceWrite(opened);
  }
}
