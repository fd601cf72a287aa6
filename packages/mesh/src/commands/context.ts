// What the mesh's commands share: where they run, and as whom.
import { StoreError, UserError } from '@hive-mind/core';
import { type CommonOptions, command, report, UsageError, wholeNumber } from '@hive-mind/kit';
import { loadPolicy, resolveDataDir, resolveProject } from '@hive-mind/shim-core/internal';
import { type Command, InvalidArgumentError } from 'commander';
import { requireAccess } from '../access.js';
import { identify } from '../identify.js';
import type { Mesh } from '../mesh.js';
import { withMesh } from '../open-mesh.js';
import { joinAs, type Peer } from '../peers.js';
import { Refusal } from '../refusal.js';
import { parseDuration } from '../time.js';

export interface PeerOptions extends CommonOptions {
  peer?: string;
}

const IN_SANDBOX =
  "If this is an agent's sandbox, which cannot write there, call hive-mind's MCP tool `mesh`: it does the same.";

export const meshCommand = (parent: Command, usage: string, description: string): Command =>
  command(parent, usage, description).option(
    '--peer <name>',
    "act as this peer; by default, the agent's own session",
  );

/** A command's action. It gets the options given to `mesh` as well as its own, and reports a refusal in JSON too. */
export function meshAction<Args extends unknown[], Options = object>(
  action: (args: Args, options: Options & PeerOptions) => unknown,
): (this: Command) => Promise<void> {
  return async function () {
    const options = this.optsWithGlobals<Options & PeerOptions & { dataDir?: string }>();
    if (options.dataDir) process.env.HIVE_MIND_DATA_DIR = options.dataDir;
    try {
      await action(this.processedArgs as Args, options);
    } catch (error) {
      if (error instanceof Refusal && options.json)
        report(options, { ...error.details, error: error.message }, String);
      const isWalledIn =
        error instanceof StoreError
          ? error.problem === 'unwritable'
          : ['EROFS', 'EPERM', 'EACCES'].includes((error as NodeJS.ErrnoException).code ?? '');
      throw isWalledIn ? new UserError(`${(error as Error).message}\n${IN_SANDBOX}`) : error;
    }
  };
}

/** Opens the mesh of the working folder. */
export function here<Result>(work: (mesh: Mesh) => Result): Result {
  const [dataDir, cwd] = [resolveDataDir(), process.cwd()];
  const project = resolveProject(cwd);
  requireAccess(loadPolicy(dataDir), { project, folder: cwd });
  return withMesh(dataDir, project, work);
}

/** For a command that anyone may run, peer or not. */
export function observing<Result>(options: PeerOptions, work: (mesh: Mesh, peer?: Peer) => Result): Result {
  return here((mesh) => {
    const name = options.peer ?? identify(mesh);
    const peer = name === undefined ? undefined : joinAs(mesh, name);
    if (peer?.host)
      requireAccess(loadPolicy(mesh.dataDir), { project: mesh.project, folder: process.cwd() }, peer);
    return work(mesh, peer);
  });
}

export function acting<Result>(options: PeerOptions, work: (mesh: Mesh, peer: Peer) => Result): Result {
  return observing(options, (mesh, peer) => {
    if (!peer) throw new UsageError('Say who you are with --peer NAME. A new name joins the mesh.');
    return work(mesh, peer);
  });
}

export const anId = (value: string): number => wholeNumber(2 ** 31)(value.replace(/^#/, ''));

export function aDuration(value: string): number {
  try {
    return parseDuration(value);
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message);
  }
}

export const indented = (text: string): string[] => text.split('\n').map((line) => `  ${line}`);

export const orElse = (lines: string[], ifNone: string): string[] => (lines.length > 0 ? lines : [ifNone]);
