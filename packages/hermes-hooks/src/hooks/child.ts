// The plugin's one long-lived child: a line of JSON in, a line of JSON out, until Hermes closes stdin.

import { createInterface } from 'node:readline';
import { resolveDataDir } from '@hive-mind/shim-core/internal';
import { HermesServer } from '../child/server.js';

async function main(): Promise<void> {
  const server = new HermesServer(resolveDataDir());
  // Hermes may be gone before its answer. What it had sent is still stored.
  process.stdout.on('error', () => {});
  for await (const line of createInterface({ input: process.stdin })) {
    process.stdout.write(`${JSON.stringify(await server.answer(line))}\n`);
    await server.catchUp();
  }
  server.close();
  process.exit(0);
}

void main();
