import type { JsonObject } from '@hive-mind/shim-core/internal';

export const PLUGIN_ID = 'hive-mind';

export type Handler = (event: JsonObject, context: JsonObject) => unknown;

/** The part of OpenClaw's plugin API that we use. */
export interface PluginApi {
  /** As it was when the plugin was loaded. */
  config?: unknown;
  runtime?: { config?: { current?(): unknown } };
  on(hook: string, handler: Handler, options?: { requiresToolAuthority: boolean }): void;
  registerTool(factory: (context: JsonObject) => object | null, options: { name: string }): void;
}
