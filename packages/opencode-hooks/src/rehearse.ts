// Plays OpenCode against the installed plugin, for install and verify.
import { readFileSync } from 'node:fs';
import type { PluginRehearsal } from '@hive-mind/installer';
import { loadPlugin } from '@hive-mind/shim-core/internal';
import type { ChatMessage, Plugin } from './opencode-api.js';

async function rehearse(
  pluginPath: string,
  { sessionId, turnId, cwd, prompt, reply }: PluginRehearsal,
): Promise<unknown> {
  const asked: ChatMessage = { message: { id: turnId }, parts: [{ id: 'part', type: 'text', text: prompt }] };
  const messages = [
    { info: { id: turnId, role: 'user' }, parts: asked.parts },
    { info: { role: 'assistant', parentID: turnId, finish: 'stop' }, parts: [{ type: 'text', text: reply }] },
  ];
  const session = { get: async () => ({}), messages: async () => ({ data: messages }) };
  const hooks = await (await loadPlugin<Plugin>(pluginPath)).server({ directory: cwd, client: { session } });
  await hooks['chat.message']({ sessionID: sessionId }, asked);
  await hooks.event({ event: { type: 'session.idle', properties: { sessionID: sessionId } } });
  await hooks.dispose();
  return asked.parts[1]?.text;
}

void rehearse(process.argv[2] ?? '', JSON.parse(readFileSync(0, 'utf8'))).then((context) =>
  console.log(JSON.stringify({ context })),
);
