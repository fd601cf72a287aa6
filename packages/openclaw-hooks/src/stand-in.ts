import { pathToFileURL } from 'node:url';
import { asRecord, asString, type JsonObject } from '@hive-mind/shim-core/internal';
import type { Handler, PluginApi } from './plugin-api.js';

/** Plays OpenClaw's side of the plugin API, for `verify`. */
export class StandIn implements PluginApi {
  /** A gateway with no channels. What the real config keeps from memory is for `status` to say. */
  readonly config = {};
  private readonly hooks: { hook: string; handler: Handler; needsAuthority: boolean }[] = [];
  private readonly tools = new Map<string, (context: JsonObject) => object | null>();

  static async load(pluginPath: string): Promise<StandIn> {
    const standIn = new StandIn();
    (await import(pathToFileURL(pluginPath).href)).default.register(standIn);
    return standIn;
  }

  on(hook: string, handler: Handler, options?: { requiresToolAuthority: boolean }): void {
    this.hooks.push({ hook, handler, needsAuthority: options?.requiresToolAuthority ?? false });
  }

  registerTool(factory: (context: JsonObject) => object | null, { name }: { name: string }): void {
    this.tools.set(name, factory);
  }

  /** Gives what was injected. With `sender`, the phase that knows the turn's tools follows the ordinary one. */
  async fire(hook: string, event: JsonObject, context: JsonObject, sender?: JsonObject): Promise<string> {
    const toolAuthority = { allows: (tool: string) => Boolean(sender && this.tools.get(tool)?.(sender)) };
    let injected = '';
    for (const { handler, needsAuthority } of this.hooks.filter((entry) => entry.hook === hook)) {
      if (needsAuthority && !sender) continue;
      const result = await handler(event, needsAuthority ? { ...context, toolAuthority } : context);
      injected += asString(asRecord(result).prependContext) ?? '';
    }
    return injected;
  }
}
