import type { HostDescription } from './host-description.js';
import type { McpHost } from './mcp-description.js';
import type { PluginHost } from './plugin-description.js';

/** It runs our commands as hooks, or loads our plugin. */
export type HookedHost = HostDescription | PluginHost;

export type Host = HookedHost | McpHost;
