// A machine is known by its name alone. It says where a frame came from; what is pulled and pushed never depends on it.
import { realpathSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { dataPath, makePrivateDir, shortHash } from '@hive-mind/shim-core/internal';
import { readState, writeState } from './state.js';

export const isMachineName = (name: unknown): name is string =>
  typeof name === 'string' && /^[\p{L}\p{N}][\p{L}\p{N}._-]{0,31}$/u.test(name);

function locationOf(dataDir: string): { inode: string; place: string } {
  makePrivateDir(dataPath(dataDir, 'sync'));
  const { ino } = statSync(dataPath(dataDir, 'sync'), { bigint: true });
  return { inode: String(ino), place: shortHash(hostname(), realpathSync(dataDir)) };
}

/**
 * Nothing if this is a copy of another machine's data folder: other files, in another place. Either alone is no
 * sign, since a laptop's host name follows its network, and a folder can be moved or restored.
 */
export function knownName(dataDir: string): string | undefined {
  const known = readState(dataDir, 'machine');
  if (!known || !isMachineName(known.name)) return undefined;
  const { inode, place } = locationOf(dataDir);
  return inode === known.inode || place === known.place ? known.name : undefined;
}

/** `claim` takes a name on the server, and gives whether it was free. One that the user chose need not be. */
export async function nameMachine(
  dataDir: string,
  claim: (name: string) => Promise<boolean>,
  chosen?: string,
): Promise<string> {
  const name = chosen ?? knownName(dataDir) ?? (await freeName(claim));
  const machine = { name, ...locationOf(dataDir) };
  if (JSON.stringify(machine) !== JSON.stringify(readState(dataDir, 'machine'))) {
    await claim(name);
    writeState(dataDir, 'machine', machine);
  }
  return name;
}

async function freeName(claim: (name: string) => Promise<boolean>): Promise<string> {
  const host = /[a-z\d][\w-]{0,25}/.exec(hostname().toLowerCase())?.[0] ?? 'machine';
  for (let nth = 1; ; nth++) {
    const name = nth === 1 ? host : `${host}-${nth}`;
    if (await claim(name)) return name;
  }
}
