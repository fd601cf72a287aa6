// Plays pi against the installed extension, for install and verify.
import { readFileSync } from 'node:fs';
import type { PluginRehearsal } from '@hive-mind/installer';
import { asRecord, type JsonObject, loadPlugin } from '@hive-mind/shim-core/internal';
import type extension from './plugin.js';
import type { Handler } from './plugin.js';

async function rehearse(path: string, { sessionId, cwd, prompt, reply }: PluginRehearsal): Promise<unknown> {
  const [handlers, branch] = [new Map<string, Handler>(), [] as JsonObject[]];
  (await loadPlugin<typeof extension>(path))({ on: (name, handler) => handlers.set(name, handler) });
  const session = { cwd, sessionManager: { getSessionId: () => sessionId, getBranch: () => branch } };
  const added = await handlers.get('before_agent_start')?.({ prompt }, session);
  branch.push(
    { message: { role: 'user', content: prompt } },
    { message: { role: 'assistant', content: reply } },
  );
  await handlers.get('agent_settled')?.({}, session);
  return asRecord(added?.message).content;
}

void rehearse(process.argv[2] ?? '', JSON.parse(readFileSync(0, 'utf8'))).then((context) =>
  console.log(JSON.stringify({ context })),
);
