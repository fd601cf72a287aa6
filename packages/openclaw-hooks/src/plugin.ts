import { asRecord, createPluginLifecycle } from '@hive-mind/shim-core/internal';
import { OWNER_TOOL, ownerTool } from './owner-gate.js';
import { type Handler, PLUGIN_ID, type PluginApi } from './plugin-api.js';
import { Turns } from './turns.js';

/** OpenClaw loads several copies of this file into one process, and a run's hooks need not all reach the same one. */
const SHARED = Symbol.for('hive-mind.openclaw.turns.2');

function turns(): Turns {
  const shared = globalThis as { [SHARED]?: Turns };
  shared[SHARED] ??= new Turns(createPluginLifecycle('openclaw'));
  return shared[SHARED];
}

/** A throw from `before_agent_run` or `before_tool_call` would block the user's turn. */
function neverThrowing(handler: Handler): Handler {
  return async (event, context) => {
    try {
      return await handler(asRecord(event), asRecord(context));
    } catch {
      return undefined;
    }
  };
}

export default {
  id: PLUGIN_ID,
  register(api: PluginApi): void {
    const on: PluginApi['on'] = (hook, handler, options) => api.on(hook, neverThrowing(handler), options);
    const config = () => api.runtime?.config?.current?.() ?? api.config;
    api.registerTool((context) => ownerTool(asRecord(context)), { name: OWNER_TOOL });
    on('before_dispatch', (event, context) => turns().chats.note(event, context));
    on('before_prompt_build', (event, context) => turns().notePrompt(event, context));
    on('before_prompt_build', (event, context) => turns().recall(event, context, config()), {
      requiresToolAuthority: true,
    });
    on('before_agent_run', (event, context) => turns().confirmSender(event, context));
    on('before_tool_call', (event, context) => turns().checkTool(event, context));
    on('agent_end', (event, context) => turns().end(event, context));
    on('before_compaction', (_, context) => turns().compact(context));
    on('before_reset', (_, context) => turns().compact(context));
  },
};
