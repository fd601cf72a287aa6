import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join, parse } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '@hive-mind/core';
import { dataPath } from '@hive-mind/shim-core/internal';
import { LOOPBACK, lanAddresses } from './addresses.js';
import { type ConsoleRecord, type ConsoleRequest, isRunning, readRecord } from './state.js';

const START_MS = 20_000;
const RETRY_MS = 100;

export type Started = ReturnType<typeof started>;

/** A process answers with its record or with why it cannot serve. With neither, another has the lock. */
export interface Answer {
  record?: ConsoleRecord;
  refusal?: string;
}

const logPath = (dataDir: string) => dataPath(dataDir, 'logs', 'web.log');

async function spawnServer(request: ConsoleRequest): Promise<Answer> {
  const child = fork(join(__dirname, 'web-server.cjs'), [JSON.stringify(request)], {
    // It must keep no folder in use, and no pipe of whoever waits for our output.
    cwd: parse(request.dataDir).root,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    detached: true,
    execArgv: [],
  });
  const silence = { refusal: `The console did not start. See ${logPath(request.dataDir)}.` };
  const answer = await Promise.race([
    once(child, 'message').then(([message]) => message as Answer),
    once(child, 'disconnect').then((): Answer => silence),
    sleep<Answer>(START_MS, silence, { ref: false }),
  ]);
  if (!answer.record) child.kill();
  if (child.connected) child.disconnect();
  child.unref();
  return answer;
}

/** Each address carries the token. */
function started(dataDir: string, record: ConsoleRecord, reused: boolean) {
  const { pid, port, token, lan, terminals = false, fingerprint, names = [] } = record;
  const urlAt = (address: string) => `${fingerprint ? 'https' : 'http'}://${address}:${port}/?token=${token}`;
  const lan_urls = lan ? [...names, ...lanAddresses()].map(urlAt) : [];
  return {
    url: urlAt(LOOPBACK),
    pid,
    port,
    log: logPath(dataDir),
    reused,
    lan,
    lan_urls,
    terminals,
    fingerprint,
  };
}

/** Starts the data folder's console in the background, unless it is running already. */
export async function startConsole(request: ConsoleRequest): Promise<Started> {
  const { dataDir } = request;
  for (const deadline = Date.now() + START_MS; Date.now() < deadline; await sleep(RETRY_MS)) {
    const reused = isRunning(dataDir);
    const { record, refusal }: Answer = reused ? { record: readRecord(dataDir) } : await spawnServer(request);
    if (refusal) throw new UserError(refusal);
    if (record) return started(dataDir, record, reused);
  }
  throw new UserError('An earlier console is stuck. End its web-server.cjs process, and try again.');
}
