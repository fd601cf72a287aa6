import type { JsonObject } from '@hive-mind/shim-core/internal';

export const PLUGIN_ID = 'hive-mind';

export type Handler = (event: JsonObject, context: JsonObject) => unknown;

/** The part of OpenClaw's plugin API that we use. */
export interface PluginApi {
  on(hook: string, handler: Handler, options?: { requiresToolAuthority: boolean }): void;
  registerTool(factory: (context: JsonObject) => object | null, options: { name: string }): void;
}
