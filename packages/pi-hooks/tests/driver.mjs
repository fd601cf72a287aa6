// Plays pi for one event: `driver.mjs <extension>`, with the payload on stdin.
import { readFileSync } from 'node:fs';
import { loadPlugin } from '../../shim-core/dist/internal.js';

const { hook_event_name: name, id, cwd, branch, ...event } = JSON.parse(readFileSync(0, 'utf8'));
const handlers = new Map();
(await loadPlugin(process.argv[2]))({ on: (type, handler) => handlers.set(type, handler) });
const session = { cwd, hasUI: true, sessionManager: { getSessionId: () => id, getBranch: () => branch } };
process.stdout.write(JSON.stringify(await handlers.get(name)(event, session)) ?? '');
