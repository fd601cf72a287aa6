// The process that `web` starts in the background.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import type { AddressInfo, Server } from 'node:net';
import type { Upkeep } from '@hive-mind/core';
import type { HostProfile } from '@hive-mind/engine';
import { isExpected } from '@hive-mind/kit';
import { createLogger, describeError, errorCode, writePrivateFile } from '@hive-mind/shim-core/internal';
import { getRequestListener } from '@hono/node-server';
import { LOOPBACK } from '../addresses.js';
import type { Answer } from '../start.js';
import { type ConsoleRequest, recordPath, takeLock } from '../state.js';
import { createApp } from './app.js';
import { credentialsFor, namesIn } from './certificate.js';
import { type PageFiles, withHosts } from './page.js';
import { terminalSockets } from './terminals/socket.js';

/** Set by the build. */
declare const PAGE_FILES: PageFiles;

/** HIVE, on a telephone's keys. The same port each time keeps bookmarks working. */
const USUAL_PORT = 4483;
const WATCH_MS = 250;

const request: ConsoleRequest = JSON.parse(process.argv[2] ?? '');
const { dataDir, port: wanted, lan, terminals } = request;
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

async function start(features: readonly Upkeep[], hosts: readonly HostProfile[]): Promise<Answer> {
  const release = takeLock(dataDir);
  if (!release) return {};
  const removeRecord = () => rmSync(recordPath(dataDir), { force: true });
  removeRecord();
  process.on('exit', removeRecord).on('exit', release);

  const token = randomBytes(24).toString('base64url');
  const { cert, key, certificate } = (await credentialsFor(request)) ?? {};
  const folder = { dataDir, features, hosts, terminals };
  const options = { folder, token, lan, terminals, certificate, log, page: withHosts(PAGE_FILES, hosts) };
  const server = (certificate ? createSecureServer({ cert, key }) : createServer()).on(
    'request',
    getRequestListener(createApp(options).fetch),
  );
  if (terminals) server.on('upgrade', terminalSockets(options));
  const port = await listen(server, wanted ?? USUAL_PORT);
  const names = certificate && namesIn(certificate);
  const record = {
    pid: process.pid,
    port,
    token,
    lan,
    terminals,
    fingerprint: certificate?.fingerprint256,
    names,
  };
  writePrivateFile(recordPath(dataDir), JSON.stringify(record));
  log.info('started', { port, lan, terminals });
  // Nothing is logged now, since that would bring back a data folder that has been deleted.
  setInterval(() => existsSync(recordPath(dataDir)) || process.exit(0), WATCH_MS);
  return { record };
}

function refusalFor(error: unknown): Answer {
  const isTaken = errorCode(error) === 'EADDRINUSE';
  const reason = isTaken
    ? `Port ${wanted} is in use. --port 0 picks a free one.`
    : isExpected(error)
      ? error.message
      : describeError(error);
  log.error(reason);
  return { refusal: `The console did not start. ${reason}` };
}

export function serveConsole(features: readonly Upkeep[], hosts: readonly HostProfile[]): void {
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(0));
  process.on('uncaughtExceptionMonitor', (error) => log.error(describeError(error)));

  void start(features, hosts)
    .catch(refusalFor)
    // The callback takes the error of a parent that has gone.
    .then((answer) => process.send?.(answer, () => {}));
}
