// Plays OpenCode for one event: `driver.mjs <plugin>`, with the payload on stdin.
import { readFileSync } from 'node:fs';
import { loadPlugin } from '../../shim-core/dist/internal.js';

const { hook_event_name: name, session, messages, output } = JSON.parse(readFileSync(0, 'utf8'));
const client = {
  session: { get: async () => ({ data: session }), messages: async () => ({ data: messages }) },
};
const hooks = await (await loadPlugin(process.argv[2])).server({ directory: session.directory, client });

if (name === 'chat.message') {
  await hooks[name]({ sessionID: session.id }, output);
  process.stdout.write(JSON.stringify(output.parts.slice(1)));
} else {
  // The real host does not wait for a bus event, and can send one twice.
  for (const _ of [1, 2]) void hooks.event({ event: { type: name, properties: { sessionID: session.id } } });
}
await hooks.dispose();
process.exit(0);
