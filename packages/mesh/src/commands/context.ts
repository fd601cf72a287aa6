// What the mesh's commands share: where they run, and as whom.
import { StoreError, UserError } from '@hive-mind/core';
import { type CommonOptions, command, report, UsageError, wholeNumber } from '@hive-mind/kit';
import { loadPolicy, resolveDataDir, resolveProject } from '@hive-mind/shim-core/internal';
import { type Command, InvalidArgumentError } from 'commander';
import { requireAccess } from '../access.js';
import { callersPrivateWords, identify } from '../identify.js';
import type { Mesh } from '../mesh.js';
import { withMesh } from '../open-mesh.js';
import { listMeshProjects } from '../overview.js';
import { joinAs, type Peer } from '../peers.js';
import { Refusal } from '../refusal.js';
import { HOUR_MS, MINUTE_MS, SECOND_MS } from '../time.js';

export interface PeerOptions extends CommonOptions {
  peer?: string;
}

export type ListOptions = PeerOptions & { all?: boolean };

const IN_SANDBOX =
  "If this is an agent's sandbox, which cannot write there, call hive-mind's MCP tool `mesh`: it does the same.";

export const meshCommand = (parent: Command, usage: string, description: string): Command =>
  command(parent, usage, description).option(
    '--peer <name>',
    "act as this peer; by default, the agent's own session",
  );

/**
 * A command's action. It gets its arguments, then the options given to `mesh` as well as its own, and reports a refusal
 * in JSON too.
 */
export function meshAction<Args extends unknown[]>(action: (...args: Args) => unknown) {
  return async function (this: Command): Promise<void> {
    const options = this.optsWithGlobals<PeerOptions & { dataDir?: string }>();
    if (options.dataDir) process.env.HIVE_MIND_DATA_DIR = options.dataDir;
    try {
      await action(...([...this.processedArgs, options] as Args));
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

/** Opens the mesh of the working folder. A terminal that is running must stay within reach, `evenIfClosed`. */
export function here<Result>(work: (mesh: Mesh) => Result, { evenIfClosed = false } = {}): Result {
  const [dataDir, cwd] = [resolveDataDir(), process.cwd()];
  const project = resolveProject(cwd);
  if (
    !evenIfClosed ||
    !listMeshProjects(dataDir, { withPanes: true }).some(({ root }) => root === project.root)
  )
    requireAccess(loadPolicy(dataDir), { project, folder: cwd });
  return withMesh(dataDir, project, work, { folder: process.cwd() });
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
    mesh.hidden = callersPrivateWords(mesh);
    return work(mesh, peer);
  });
}

/** An action that does `work` as the peer, with the command's arguments and options, and reports the result. */
export function asPeer<Args extends unknown[], Result>(
  work: (mesh: Mesh, peer: Peer, ...args: Args) => Result,
  forPeople: (result: Result) => string | string[],
) {
  return meshAction((...args: Args) => {
    const options = args.at(-1) as PeerOptions;
    const result = acting(options, (mesh, peer) => work(mesh, peer, ...args));
    report(options, result, forPeople);
  });
}

/** An action that reports what `list` finds: in JSON, under `name`. */
export function listing<Item>(
  name: string,
  list: (mesh: Mesh, options: ListOptions) => Item[],
  linesOf: (items: Item[]) => string[],
  ifNone: string,
) {
  return meshAction((options: ListOptions) => {
    const items = observing(options, (mesh) => list(mesh, options));
    report(options, { [name]: items }, () => orElse(linesOf(items), ifNone));
  });
}

export const anId = (value: string): number => wholeNumber(2 ** 31)(value.replace(/^#/, ''));

const UNIT_MS: Record<string, number> = { '': SECOND_MS, s: SECOND_MS, m: MINUTE_MS, h: HOUR_MS };

/** `90s`, `15m` or `2h`, in milliseconds. A bare number is seconds. */
export function aDuration(written: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?)([smh]?)$/.exec(written.trim().toLowerCase()) ?? [];
  const ms = Math.round(Number(amount) * (UNIT_MS[unit] ?? 0));
  if (ms > 0) return ms;
  throw new InvalidArgumentError('Write a length of time as 90s, 15m or 2h.');
}

export const indented = (text: string): string[] => text.split('\n').map((line) => `  ${line}`);

export const orElse = (lines: string[], ifNone: string): string[] => (lines.length > 0 ? lines : [ifNone]);
