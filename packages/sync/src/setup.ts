// Turning sync on and off.
import { rmSync } from 'node:fs';
import { changeSettings, type DataFolder, UserError } from '@hive-mind/core';
import { describeAddress, resolveAddress, type TlsMode } from './address.js';
import { Connection } from './connection.js';
import { carryOutRemovals } from './local/removals.js';
import { nameMachine } from './machine.js';
import { listScope, type ProjectScope } from './projects.js';
import { exclusively, Replica } from './replica.js';
import { checkSchema, createSchema } from './schema.js';
import { Server } from './server.js';
import { isSyncOn, readChoices, requireAddress, writeState } from './state.js';
import { emptyResult, exchangeAll, type SyncOptions, withServer } from './sync.js';
import { syncPath } from './wake.js';

export interface Connected {
  server: string;
  tls: TlsMode;
  machine: string;
  background: boolean;
  /** The password is only in PGPASSWORD, which a background sync may not be given. */
  password_from_environment: boolean;
  projects: ProjectScope[];
  /** No other project will leave, whatever its remote. */
  only: boolean;
}

type Notify = Pick<SyncOptions, 'notify'>;

/** Checks the connection and creates the tables. No memory is sent. */
export async function turnOn(
  folder: DataFolder,
  url: string,
  { name, notify }: Notify & { name?: string } = {},
): Promise<Connected> {
  const { dataDir } = folder;
  const address = resolveAddress(url);
  readChoices(dataDir);
  const connection = await Connection.open(address);
  const connect = async (replica: Replica) => {
    const server = new Server(connection);
    const machine = await nameMachine(dataDir, (free) => server.claimName(free), name);
    replica.prepare();
    writeState(dataDir, 'server', address);
    return {
      server: describeAddress(address),
      tls: address.tls,
      machine,
      background: replica.memory.settings.sync_after_session,
      password_from_environment: !address.password && Boolean(process.env.PGPASSWORD),
      projects: listScope(replica),
      only: replica.scope.choices.only,
    };
  };
  try {
    await createSchema(connection);
    await checkSchema(connection);
    return await exclusively(dataDir, () => Replica.with(folder, connect, notify), { notify });
  } finally {
    connection.close();
  }
}

export interface Disconnected {
  was_on: boolean;
  /** Frames erased from the server. */
  deleted: number;
  /** Memories forgotten here that the server could not be told of. */
  unsent_forgotten: number;
}

/** How many memories were forgotten here that the server still has. It asks no server. */
export async function unsentForgotten(folder: DataFolder, notify?: Notify['notify']): Promise<number> {
  const { dataDir } = folder;
  return isSyncOn(dataDir) ? Replica.with(folder, (replica) => replica.unsent().forgotten, notify) : 0;
}

/** Without `deleting` it works offline too. Memory that came from other machines stays. */
export async function turnOff(
  folder: DataFolder,
  { deleting = false, notify }: Notify & { deleting?: boolean } = {},
): Promise<Disconnected> {
  const { dataDir } = folder;
  if (deleting) requireAddress(dataDir);
  if (!isSyncOn(dataDir)) return { was_on: false, deleted: 0, unsent_forgotten: 0 };
  // First, so that no new background run starts, even if the rest fails.
  changeSettings(dataDir, () => ({ sync_after_session: undefined }));

  const disconnect = async () => {
    const sendTombstones = () => exchangeAll(folder, emptyResult(), { isLeaving: true });
    let deleted = 0;
    if (deleting || (await unsentForgotten(folder, notify)) > 0) {
      try {
        await sendTombstones();
        if (deleting) deleted = await deleteSent(dataDir);
      } catch (error) {
        if (deleting || !(error instanceof UserError)) throw error;
        notify?.(error.message);
      }
    }
    const unsent_forgotten = await unsentForgotten(folder, notify);
    await Replica.with(folder, ({ memory, main, logs }) => {
      if (main.progress) carryOutRemovals(memory);
      for (const log of logs) log.stop();
    });
    for (const file of ['server', 'lastRun', 'due'] as const)
      rmSync(syncPath(dataDir, file), { force: true });
    return { was_on: true, deleted, unsent_forgotten };
  };
  return exclusively(dataDir, disconnect, { notify });
}

function deleteSent(dataDir: string): Promise<number> {
  return withServer(dataDir, async (server, machine) => {
    const deleted = await server.withdraw(machine);
    await server.releaseName(machine);
    return deleted;
  });
}
