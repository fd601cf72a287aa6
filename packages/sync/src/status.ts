import { existsSync } from 'node:fs';
import { type DataFolder, isoTime, tryLock, UserError } from '@hive-mind/core';
import { describeAddress, type TlsMode } from './address.js';
import { printable } from './body.js';
import { knownName } from './machine.js';
import { leftOnServer, listScope, type ProjectScope } from './projects.js';
import { Replica } from './replica.js';
import { type ProjectCount, type Server, ServerChanged } from './server.js';
import { isSyncOn, type LastRun, readState, requireAddress } from './state.js';
import { withServer } from './sync.js';
import { syncPath } from './wake.js';

/** What only the server can say. */
interface ServerStatus {
  /** Entries that this machine has yet to look at. */
  to_pull: number;
  /** It will look at them all, and may have most already. */
  from_start: boolean;
  /** `behind` is at most how many changes each has not seen. */
  machines: { name: string; synced_at?: string; behind: number }[];
  on_server: ProjectCount[];
  /** Projects that are no longer synced, and that the server still has from this machine. */
  left_on_server: string[];
}

export interface SyncStatus extends Partial<ServerStatus>, Omit<LastRun, 'background_at'> {
  on: true;
  server: string;
  tls: TlsMode;
  machine?: string;
  background: boolean;
  running: boolean;
  /** Frames and forgettings that the server has not been offered, and when the first of them was noted. */
  to_push: number;
  to_push_since?: string;
  projects: ProjectScope[];
  /** Why the server could not be asked. */
  unreachable?: string;
}

async function askServer(replica: Replica, server: Server, machine: string): Promise<ServerStatus> {
  server.stamps = replica.stamps;
  const cursor = await server.listIds([]).then(
    () => replica.cursor,
    (error) => (error instanceof ServerChanged ? 0 : Promise.reject(error)),
  );
  const there = (await server.projects(machine)).map((row) => ({ ...row, project: printable(row.project) }));
  return {
    to_pull: await server.countAfter(cursor),
    from_start: cursor === 0,
    machines: (await server.machines()).map(({ name, synced_at, behind }) => ({
      name: printable(name),
      synced_at: synced_at instanceof Date ? synced_at.toISOString() : undefined,
      behind,
    })),
    on_server: there,
    left_on_server: leftOnServer(replica, there).map(({ project }) => project),
  };
}

/** It works offline, and while a sync is running. */
export async function syncStatus(folder: DataFolder): Promise<SyncStatus | { on: false }> {
  const { dataDir } = folder;
  if (!isSyncOn(dataDir)) return { on: false };
  const address = requireAddress(dataDir);
  return Replica.with(folder, async (replica) => {
    const release = tryLock(syncPath(dataDir, 'runLock'));
    try {
      if (release) replica.prepare();
    } finally {
      release?.();
    }
    const remote = await withServer(dataDir, (server, machine) => askServer(replica, server, machine)).catch(
      (error) => (error instanceof UserError ? { unreachable: error.message } : Promise.reject(error)),
    );
    const { frames, forgotten, since } = replica.unsent();
    const { background_at, unscrubbed = [], ...last } = readState(dataDir, 'lastRun') ?? {};
    return {
      on: true,
      server: describeAddress(address),
      tls: address.tls,
      machine: knownName(dataDir),
      background: replica.memory.settings.sync_after_session,
      running: !release,
      ...last,
      to_push: frames + forgotten,
      to_push_since: since ? isoTime(since) : undefined,
      ...remote,
      projects: listScope(replica),
      unscrubbed: unscrubbed.filter(existsSync),
    };
  });
}
