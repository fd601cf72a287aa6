import { setTimeout as sleep } from 'node:timers/promises';
import {
  adoptRemote,
  allProjectRows,
  catchUp,
  type DataFolder,
  type Memory,
  openMemory,
  tryLock,
  UserError,
} from '@hive-mind/core';
import { dataPath, loadSettings, makePrivateDir, resolveProject, USER } from '@hive-mind/shim-core/internal';
import { ChangeLog } from './local/change-log.js';
import { rulesOf, Scope } from './scope.js';
import { readChoices } from './state.js';
import { syncPath } from './wake.js';

/** How far one store has got. */
interface Progress {
  /** The signature of the scope that the rest holds for. */
  scope: string;
  /** It has seen every entry up to this number. */
  cursor: number;
  /** The latest write that it has seen on the server. */
  stamp?: string;
}

export type Log = ChangeLog<Progress>;

/** A long import holds the lock most of the time. */
const BUSY_MS = 10_000;
const LOCK_WAIT_MS = 120_000;
const LOCK_POLL_MS = 100;

/** Runs `work` when no other sync is running for this data folder. */
export async function exclusively<Result>(
  dataDir: string,
  work: () => Promise<Result>,
  {
    signal = AbortSignal.timeout(LOCK_WAIT_MS),
    notify,
  }: { signal?: AbortSignal; notify?(message: string): void } = {},
): Promise<Result> {
  makePrivateDir(dataPath(dataDir, 'sync'));
  let release = tryLock(syncPath(dataDir, 'runLock'));
  if (!release) notify?.('Waiting for the sync that is running.');
  while (!release) {
    if (signal.aborted) throw new UserError('Another sync is still running. Try again when it has finished.');
    await sleep(LOCK_POLL_MS);
    release = tryLock(syncPath(dataDir, 'runLock'));
  }
  try {
    return await work();
  } finally {
    release();
  }
}

/** This machine's side of a sync: its stores, with their logs, under the rules that held when they were opened. */
export class Replica {
  readonly scope: Scope;
  readonly logs: Log[];
  /** The global store's. */
  readonly main: Log;

  private constructor(readonly memory: Memory) {
    this.main = new ChangeLog(memory.writable(memory.globalPath));
    const failure = catchUp(memory);
    if (failure && failure.problem !== 'busy') throw failure;
    for (const store of memory.existing()) {
      const folders = allProjectRows(store).filter(({ key, root }) => key === root);
      for (const project of folders.map(({ key }) => resolveProject(key))) adoptRemote(store, project);
    }
    this.scope = new Scope(memory);
    this.logs = memory
      .existing()
      .map((store) => (store === this.main.store ? this.main : new ChangeLog(store)));
  }

  static async with<Result>(
    folder: DataFolder,
    work: (replica: Replica) => Result | Promise<Result>,
    notify?: (message: string) => void,
  ): Promise<Result> {
    const memory = openMemory(folder, USER, { busyMs: BUSY_MS, notify });
    try {
      return await work(new Replica(memory));
    } finally {
      memory.close();
    }
  }

  /** A store that is new or repaired, or whose scope has changed, compares everything again. Hold the lock. */
  prepare(): void {
    const scope = this.scope.signature;
    this.scope.rememberHomes();
    for (const log of this.logs) {
      const { progress } = log;
      if (progress?.scope !== scope) log.restart({ scope, cursor: 0, stamp: progress?.stamp });
    }
  }

  /** For a server that has lost some of what it had. */
  startOver(): void {
    for (const log of this.logs) log.startOver({ scope: this.scope.signature, cursor: 0 });
  }

  get cursor(): number {
    return Math.min(...this.logs.map(({ progress }) => progress?.cursor ?? 0));
  }

  get stamps(): string[] {
    return [...new Set(this.logs.flatMap(({ progress }) => progress?.stamp ?? []))];
  }

  /** Whether the user has changed what is synced since this was opened. */
  get isStale(): boolean {
    const { dataDir, settings } = this.memory;
    return rulesOf(loadSettings(dataDir), readChoices(dataDir)) !== rulesOf(settings, this.scope.choices);
  }

  /** What the next sync would offer. */
  unsent(): { frames: number; forgotten: number; since?: number } {
    const logs = this.main.progress ? this.logs.filter(({ progress }) => progress) : [];
    const groups = logs
      .flatMap((log) => log.unsentFrames())
      .filter((whereabouts) => this.scope.mayLeave(whereabouts));
    const tombstones = logs.flatMap((log) => log.unsentForgettings());
    const listed = tombstones.length > 0 ? this.main.listedAmong(tombstones.map(({ id }) => id)) : new Set();
    const times = [...groups, ...tombstones.filter(({ id }) => listed.has(id))].map(({ since }) => since);
    return {
      frames: groups.reduce((sum, { frames }) => sum + frames, 0),
      forgotten: listed.size,
      since: times.length > 0 ? times.reduce((a, b) => Math.min(a, b)) : undefined,
    };
  }
}
