// Plays the owner's turns against the installed plugin.
import type { PluginRehearsal } from '@hive-mind/installer';
import { rehearsePlugin } from '@hive-mind/shim-core/internal';
import { StandIn } from './stand-in.js';

const OWNER = { senderIsOwner: true };

void rehearsePlugin<PluginRehearsal>(async (path) => {
  const host = await StandIn.load(path);
  return async ({ sessionId, turnId, cwd, prompt, reply, roles }) => {
    const run = {
      runId: turnId,
      sessionId,
      sessionKey: 'agent:main:main',
      workspaceDir: cwd,
      trigger: 'user',
    };
    const context = roles.includes('prompt')
      ? await host.fire('before_prompt_build', { prompt }, run, OWNER)
      : '';
    if (roles.includes('reply')) {
      await host.fire('before_agent_run', OWNER, run);
      await host.fire(
        'agent_end',
        { messages: [{ role: 'assistant', content: reply, stopReason: 'stop' }] },
        run,
      );
    }
    return context;
  };
});
