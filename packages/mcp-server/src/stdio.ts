import { Console } from 'node:console';
import { writeInstructionFiles } from '@hive-mind/core';
import { describeError } from '@hive-mind/shim-core/internal';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { warmUp } from './prompt-hook.js';
import { createServer, type ServerOptions } from './server.js';

const warn = (error: unknown) => console.error(`hive-mind: ${describeError(error)}`);

function attempt(step: () => unknown): void {
  try {
    step();
  } catch (error) {
    warn(error);
  }
}

/** After the client's greeting, and before its user has typed. */
const WARM_UP_MS = 200;

/** Only stdin keeps the process alive, so it ends once the client has gone and the last call is answered. */
export async function serveStdio(options: ServerOptions): Promise<void> {
  // A library that logs must not write into the protocol.
  globalThis.console = new Console(process.stderr);
  attempt(() => writeInstructionFiles(options.dataDir));
  const server = createServer(options);
  server.onerror = warn;
  await server.connect(new StdioServerTransport());
  setTimeout(() => attempt(() => warmUp(options.dataDir, options.cwd, options.host)), WARM_UP_MS).unref();
}
