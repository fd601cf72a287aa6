// Plays OpenCode against the installed plugin.
import type { PluginRehearsal } from '@hive-mind/installer';
import { loadPlugin, rehearsePlugin } from '@hive-mind/shim-core/internal';
import type { ChatMessage, Plugin } from './opencode-api.js';

void rehearsePlugin<PluginRehearsal>(async (path) => {
  const latest = { directory: '', messages: [] as object[] };
  const session = { get: async () => ({ data: latest }), messages: async () => ({ data: latest.messages }) };
  const hooks = await (await loadPlugin<Plugin>(path)).server({ directory: '', client: { session } });
  return async ({ sessionId, turnId, cwd, prompt, reply, roles }) => {
    const asked: ChatMessage = {
      message: { id: turnId },
      parts: [{ id: 'part', type: 'text', text: prompt }],
    };
    latest.directory = cwd;
    latest.messages = [
      { info: { id: turnId, role: 'user' }, parts: asked.parts },
      {
        info: { role: 'assistant', parentID: turnId, finish: 'stop' },
        parts: [{ type: 'text', text: reply }],
      },
    ];
    if (roles.includes('prompt')) await hooks['chat.message']({ sessionID: sessionId }, asked);
    if (roles.includes('reply'))
      await hooks.event({ event: { type: 'session.idle', properties: { sessionID: sessionId } } });
    await hooks.dispose();
    return asked.parts[1]?.text;
  };
});
