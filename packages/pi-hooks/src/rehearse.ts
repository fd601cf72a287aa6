// Plays pi against the installed extension.
import type { PluginRehearsal } from '@hive-mind/installer';
import { asRecord, type JsonObject, loadPlugin, rehearsePlugin } from '@hive-mind/shim-core/internal';
import type extension from './plugin.js';
import type { Handler } from './plugin.js';

void rehearsePlugin<PluginRehearsal>(async (path) => {
  const [handlers, branch] = [new Map<string, Handler>(), [] as JsonObject[]];
  (await loadPlugin<typeof extension>(path))({ on: (name, handler) => handlers.set(name, handler) });
  return async ({ sessionId, cwd, prompt, reply, roles }) => {
    const session = { cwd, sessionManager: { getSessionId: () => sessionId, getBranch: () => branch } };
    const added = roles.includes('prompt')
      ? await handlers.get('before_agent_start')?.({ prompt }, session)
      : {};
    if (roles.includes('reply')) {
      branch.push(
        { message: { role: 'user', content: prompt } },
        { message: { role: 'assistant', content: reply } },
      );
      await handlers.get('agent_settled')?.({}, session);
    }
    return asRecord(added?.message).content;
  };
});
