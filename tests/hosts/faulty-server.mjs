// Stands between a host and the real MCP server: `faulty-server.mjs <fault> <command> [args...]`.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';

const [fault, command, ...args] = process.argv.slice(2);
if (fault === 'down') process.exit(1);
if (fault === 'still starting') await setTimeout(60_000);

const server = spawn(command, args, { stdio: ['pipe', 'inherit', 'inherit'] });
let held = '';
for await (const line of createInterface({ input: process.stdin })) {
  const isCall = JSON.parse(line).method === 'tools/call';
  if (isCall && fault === 'dying') process.exit(1);
  held += `${line}\n`;
  // A stalled server reads a call only together with what the host sends next, which is its cancellation.
  if (isCall && fault === 'slow') continue;
  server.stdin.write(held);
  held = '';
}
server.stdin.end();
