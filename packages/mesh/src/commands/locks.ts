import { table } from '@hive-mind/kit';
import type { Command } from 'commander';
import { acquireLock, type Lock, listLocks, releaseLock, renewLock } from '../locks.js';
import { expiry } from '../time.js';
import { aDuration, asPeer, listing, meshCommand } from './context.js';

type LockFlags = { ttl?: number; reason?: string; force?: boolean };

export const lockTable = (locks: Lock[]): string[] =>
  table(
    locks.map((lock) => [
      lock.resource,
      lock.holder + (lock.holder_gone ? ' (gone)' : ''),
      expiry(lock.expires_at),
      lock.reason ?? '',
    ]),
  );

const held = ({ resource, holder, expires_at }: Lock) => `${holder} holds ${resource} ${expiry(expires_at)}.`;

const changing = (change: typeof acquireLock, describe: (lock: Lock) => string) =>
  asPeer(
    (mesh, peer, resource: string, flags: LockFlags) =>
      change(mesh, peer, resource, { ...flags, ttlMs: flags.ttl, cwd: process.cwd() }),
    describe,
  );

export function addLockCommands(parent: Command): void {
  const lock = parent.command('lock').description('ask other peers to keep off a file, a folder or a name');
  meshCommand(lock, 'acquire <resource>', 'lock a path, or a name such as port:3000; exits 1 if it is held')
    .option('--ttl <time>', 'how long it lasts, such as 90s or 2h; 15m by default', aDuration)
    .option('--reason <text>', 'what it is for')
    .action(changing(acquireLock, held));

  meshCommand(lock, 'renew <resource>', 'keep a lock for longer')
    .option('--ttl <time>', 'how long from now; by default, as long as it was taken for', aDuration)
    .action(changing(renewLock, held));

  meshCommand(lock, 'release <resource>', 'give up a lock; exits 1 if you do not hold it')
    .option('--force', "break another peer's lock")
    .action(changing(releaseLock, ({ resource, holder }) => `Released ${holder}'s lock on ${resource}.`));

  meshCommand(lock, 'list', 'list the locks that are held').action(
    listing('locks', listLocks, lockTable, 'No lock is held.'),
  );
}
