import type { Env } from '@hive-mind/shim-core/internal';
import { ServerList } from '../extras/server-entry.js';
import type { McpHost } from '../mcp-description.js';
import { type BareSite, dataDirInUse } from './site.js';

/** A host with no hooks, to which only the extras are added. */
export function mcpSite({ mcp }: McpHost, env: Env): BareSite {
  const registered = mcp.paths(env).flatMap((path) => new ServerList(mcp, path).ours ?? []);
  return {
    env,
    dataDir: dataDirInUse(env, registered[0]?.dataDir),
    variants: [],
    edits: [],
    missing: [],
    inspect: () => [],
    // Nothing reaches such a host unasked.
    player: () => async () => '',
  };
}
