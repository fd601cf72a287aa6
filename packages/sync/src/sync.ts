import { existsSync } from 'node:fs';
import { type DataFolder, UserError } from '@hive-mind/core';
import { describeError } from '@hive-mind/shim-core/internal';
import { Connection } from './connection.js';
import type { Exchange, SyncResult } from './exchange.js';
import { carryOutRemovals } from './local/removals.js';
import { nameMachine } from './machine.js';
import { pull } from './pull.js';
import { push } from './push.js';
import { exclusively, Replica } from './replica.js';
import { checkSchema } from './schema.js';
import { Server, ServerChanged } from './server.js';
import { isSyncOn, readState, requireAddress, writeState } from './state.js';

export interface SyncOptions {
  /** Ends the run. What it has done by then is kept. */
  signal?: AbortSignal;
  notify?(message: string): void;
  onProgress?(amount: number, total: number): void;
  /** Nobody sees the result. */
  inBackground?: boolean;
}

/** Each is a pull, then a push. The second reads back the first's push, and a third is rare. */
const MAX_ROUNDS = 4;
const MAX_RESTARTS = 5;

/** The user has changed what is synced, while a run was going on. */
class RulesChanged extends Error {}

/** For `onProgress` to throw. It ends the run, and is not noted as a failure. */
export class CalledOff extends Error {}

/** Connects, and gives the server and this machine's name on it. */
export async function withServer<Result>(
  dataDir: string,
  work: (server: Server, machine: string, connection: Connection) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const connection = await Connection.open(requireAddress(dataDir), signal);
  try {
    await checkSchema(connection);
    const server = new Server(connection);
    return await work(server, await nameMachine(dataDir, (name) => server.claimName(name)), connection);
  } finally {
    connection.close();
  }
}

/** Pulls and pushes until this machine and the server agree, and notes the outcome for `status`. */
export async function sync(folder: DataFolder, options: SyncOptions = {}): Promise<SyncResult> {
  const { dataDir } = folder;
  requireAddress(dataDir);
  const run = async () => {
    const { synced_at, background_at, failing_since, unscrubbed = [] } = readState(dataDir, 'lastRun') ?? {};
    const result = emptyResult(unscrubbed.filter(existsSync));
    const now = () => new Date().toISOString();
    const kept = { background_at: options.inBackground ? now() : background_at };
    try {
      await exchangeAll(folder, result, options);
      writeState(dataDir, 'lastRun', {
        ...kept,
        synced_at: now(),
        unscrubbed: options.inBackground ? result.unscrubbed : [],
      });
      return result;
    } catch (failure) {
      const error = failure instanceof UserError ? failure.message : describeError(failure);
      const since = failing_since ?? now();
      if (isSyncOn(dataDir) && !(failure instanceof CalledOff))
        writeState(dataDir, 'lastRun', {
          ...kept,
          synced_at,
          failing_since: since,
          error,
          unscrubbed: result.unscrubbed,
        });
      throw failure;
    }
  };
  return exclusively(dataDir, run, options);
}

export function emptyResult(unscrubbed: string[] = []): SyncResult {
  const tally = () => ({ frames: 0, pins: 0, removals: 0 });
  return { pushed: tally(), pulled: tally(), skipped: 0, restored: false, unscrubbed };
}

/** The work of a sync, for a caller that holds the lock. */
export async function exchangeAll(
  folder: DataFolder,
  result: SyncResult,
  options: SyncOptions & { isLeaving?: boolean },
): Promise<void> {
  for (let attempt = 0; attempt < MAX_RESTARTS; attempt++) {
    if (await Replica.with(folder, (replica) => attemptExchange(replica, result, options), options.notify))
      return;
  }
  throw new UserError('The server or the settings kept changing. Try again.');
}

/** Gives whether it got to the end. */
function attemptExchange(
  replica: Replica,
  result: SyncResult,
  { signal, onProgress, isLeaving = false }: SyncOptions & { isLeaving?: boolean },
): Promise<boolean> {
  const { dataDir } = replica.memory;
  replica.prepare();
  // A run that was killed may have left some, and they need no server.
  removeArrived(replica, result);

  const attempt = async (server: Server, machine: string, connection: Connection) => {
    server.stamps = replica.stamps;
    const start = replica.cursor;
    // Each change that is pushed is read back.
    const outgoing = 2 * replica.logs.reduce((sum, { length }) => sum + length, 0);
    let total: number | undefined;
    const advance = (amount: number) => {
      total ??= outgoing + Math.max(0, server.head - start);
      onProgress?.(amount, total);
      requireAddress(dataDir);
      if (replica.isStale) throw new RulesChanged();
    };
    try {
      await converge({ replica, server, machine, isLeaving, result, advance });
      await server.checkIn(machine, server.head);
      // The total counted changes that were held back, and so never read back.
      if (total) onProgress?.(total, total);
      return true;
    } catch (error) {
      if (error instanceof RulesChanged) return false;
      if (!(error instanceof ServerChanged)) throw error;
      await checkSchema(connection);
      replica.startOver();
      result.restored = true;
      return false;
    }
  };
  return withServer(dataDir, attempt, signal);
}

async function converge(exchange: Exchange): Promise<void> {
  const { replica, result } = exchange;
  for (let round = 1; ; round++) {
    try {
      await pull(exchange);
    } finally {
      removeArrived(replica, result);
    }
    if (round === MAX_ROUNDS || replica.logs.every(({ length }) => length === 0)) return;
    if (replica.isStale) throw new RulesChanged();
    await push(exchange);
  }
}

function removeArrived({ memory }: Replica, result: SyncResult): void {
  result.unscrubbed = [...new Set([...result.unscrubbed, ...carryOutRemovals(memory)])];
}
