// The process that `web` starts in the background.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import type { AddressInfo, Server } from 'node:net';
import type { Upkeep } from '@hive-mind/core';
import type { HostProfile } from '@hive-mind/engine';
import { createLogger, describeError, errorCode, writePrivateFile } from '@hive-mind/shim-core/internal';
import { createAdaptorServer } from '@hono/node-server';
import { LOOPBACK } from '../addresses.js';
import type { Answer } from '../start.js';
import { type ConsoleRequest, recordPath, takeLock } from '../state.js';
import { createApp } from './app.js';
import { type PageFiles, withHosts } from './page.js';

/** Set by the build. */
declare const PAGE_FILES: PageFiles;

/** HIVE, on a telephone's keys. The same port each time keeps bookmarks working. */
const USUAL_PORT = 4483;
const WATCH_MS = 250;

const { dataDir, port: wanted, lan }: ConsoleRequest = JSON.parse(process.argv[2] ?? '');
const log = createLogger(dataDir, 'web');

async function listen(server: Server, port: number): Promise<number> {
  try {
    await once(server.listen(port, lan ? '0.0.0.0' : LOOPBACK), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    if (errorCode(error) === 'EADDRINUSE' && wanted === undefined) return listen(server, 0);
    throw error;
  }
}

async function start(features: readonly Upkeep[], page: PageFiles): Promise<Answer> {
  const release = takeLock(dataDir);
  if (!release) return {};
  const removeRecord = () => rmSync(recordPath(dataDir), { force: true });
  removeRecord();
  process.on('exit', removeRecord).on('exit', release);

  const token = randomBytes(24).toString('base64url');
  const server = createAdaptorServer(createApp({ folder: { dataDir, features }, token, lan, log, page }));
  const record = { pid: process.pid, port: await listen(server, wanted ?? USUAL_PORT), token, lan };
  writePrivateFile(recordPath(dataDir), JSON.stringify(record));
  log.info('started', { port: record.port, lan });
  // Nothing is logged now, since that would bring back a data folder that has been deleted.
  setInterval(() => existsSync(recordPath(dataDir)) || process.exit(0), WATCH_MS);
  return { record };
}

function refusalFor(error: unknown): Answer {
  const isTaken = errorCode(error) === 'EADDRINUSE';
  const reason = isTaken ? `Port ${wanted} is in use. --port 0 picks a free one.` : describeError(error);
  log.error(reason);
  return { refusal: `The console did not start. ${reason}` };
}

export function serveConsole(features: readonly Upkeep[], hosts: readonly HostProfile[]): void {
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(0));
  process.on('uncaughtExceptionMonitor', (error) => log.error(describeError(error)));

  void start(features, withHosts(PAGE_FILES, hosts))
    .catch(refusalFor)
    // The callback takes the error of a parent that has gone.
    .then((answer) => process.send?.(answer, () => {}));
}
