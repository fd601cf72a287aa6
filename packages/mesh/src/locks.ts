import { UserError } from '@hive-mind/core';
import { cleanLine, cleanPath } from './input.js';
import { type Mesh, SHOWN } from './mesh.js';
import { findPeer, isLive, type Peer } from './peers.js';
import { Refusal } from './refusal.js';
import { covers, isSame, type Resource, resourceOf } from './resources.js';
import { expiry, HOUR_MS, iso, MINUTE_MS } from './time.js';

export interface Lock extends Resource {
  id: number;
  holder: string;
  /** Its holder is stale or has exited. */
  holder_gone?: boolean;
  reason?: string;
  acquired_at: string;
  expires_at: string;
  released_by?: string;
}

export interface LockOptions {
  /** The folder that a relative path starts from. Defaults to the top of the worktree. */
  cwd?: string;
  ttlMs?: number;
  reason?: string;
  /** Release it although another peer holds it. */
  force?: boolean;
}

const DEFAULT_TTL_MS = 15 * MINUTE_MS;
const MAX_TTL_MS = 24 * HOUR_MS;

function selectLocks(mesh: Mesh, condition: string, param: number): Lock[] {
  const locks = mesh.select<Lock>(
    `SELECT id, resource, kind, holder, reason, acquired_at, expires_at, released_by FROM locks
     WHERE project = ? AND ${SHOWN} AND ${condition} ORDER BY id`,
    param,
  );
  return locks.map((lock) =>
    isLive(findPeer(mesh, lock.holder) ?? { status: 'exited' }) ? lock : { ...lock, holder_gone: true },
  );
}

/** Those that are held now. */
export const listLocks = (mesh: Mesh): Lock[] => selectLocks(mesh, 'expires_at > ?', Date.now());

/** One that has ended is kept for a while, so that peers can be told. */
export const findLock = (mesh: Mesh, id: number): Lock | undefined => selectLocks(mesh, 'id = ?', id)[0];

function checkTtl(ttlMs: number | undefined): number | undefined {
  if (ttlMs === undefined || (ttlMs > 0 && ttlMs <= MAX_TTL_MS)) return ttlMs;
  throw new UserError('A lock can last for at most 24 hours. Renew it if you need it for longer.');
}

function resolveResource({ project }: Mesh, written: string, { cwd }: LockOptions): Resource {
  const from = cwd ?? project.checkout ?? project.root ?? '';
  return resourceOf(cleanPath(written, "The lock's name"), from, project);
}

function refuse(mesh: Mesh, wanted: Resource, lock: Lock): never {
  const { id, resource, holder, reason, expires_at } = lock;
  const peer = findPeer(mesh, holder);
  const who = peer && !isLive(peer) ? `${holder} (${peer.status})` : holder;
  const subject = isSame(wanted, lock) ? resource : `${wanted.resource} overlaps ${resource}, which`;
  const message = `${subject} is locked by ${who} ${expiry(expires_at)}${reason ? `: ${reason}` : '.'}`;
  throw new Refusal(message, { id, resource, holder, expires_at });
}

function extend(mesh: Mesh, lock: Lock, ttlMs: number | undefined, reason = lock.reason): Lock {
  mesh.store.run(
    'UPDATE locks SET ttl = coalesce(?1, ttl), expires_at = ?2 + coalesce(?1, ttl), reason = ?3 WHERE id = ?4',
    ttlMs ?? null,
    Date.now(),
    reason ?? null,
    lock.id,
  );
  mesh.record(lock.holder, 'lock.renewed', lock.resource);
  return findLock(mesh, lock.id) as Lock;
}

/** Of peers that race for a lock, one wins. Taking one's own again renews it. */
export function acquireLock(mesh: Mesh, peer: Peer, written: string, options: LockOptions = {}): Lock {
  const wanted = resolveResource(mesh, written, options);
  const ttlMs = checkTtl(options.ttlMs);
  const reason = options.reason ? cleanLine(mesh.hidden.maskRaw(options.reason), 'The reason') : undefined;
  return mesh.change(() => {
    const overlapping = listLocks(mesh).filter((lock) => covers(lock, wanted) || covers(wanted, lock));
    const rival = overlapping.find(({ holder }) => holder !== peer.name);
    if (rival) refuse(mesh, wanted, rival);
    const own = overlapping.find((lock) => isSame(lock, wanted));
    if (own) return extend(mesh, own, ttlMs, reason);

    const [now, ttl] = [Date.now(), ttlMs ?? DEFAULT_TTL_MS];
    const times = { ttl, acquired_at: now, expires_at: now + ttl };
    const id = mesh.insert('locks', { folder: mesh.folder, ...wanted, holder: peer.name, reason, ...times });
    mesh.record(peer.name, 'lock.acquired', wanted.resource);
    return findLock(mesh, id) as Lock;
  });
}

/** By its path from here, or as `lock list` prints it. */
function heldLock(mesh: Mesh, peer: Peer, written: string, options: LockOptions): Lock {
  const wanted = resolveResource(mesh, written, options);
  const locks = listLocks(mesh);
  const lock =
    locks.find((one) => isSame(one, wanted)) ?? locks.find((one) => isSame(one, { resource: written }));
  if (lock && (lock.holder === peer.name || options.force)) return lock;
  if (lock) refuse(mesh, lock, lock);
  const own = locks.filter(({ holder }) => holder === peer.name).map(({ resource }) => resource);
  const hint = own.length > 0 ? `It holds ${own.join(', ')}.` : 'If it did, the lock has expired.';
  throw new Refusal(`${peer.name} holds no lock on ${wanted.resource}. ${hint}`, {
    resource: wanted.resource,
  });
}

/** Without `ttlMs`, for as long again as it was taken for. */
export function renewLock(mesh: Mesh, peer: Peer, written: string, options: LockOptions = {}): Lock {
  const ttlMs = checkTtl(options.ttlMs);
  return mesh.change(() => extend(mesh, heldLock(mesh, peer, written, { cwd: options.cwd }), ttlMs));
}

function end(mesh: Mesh, peer: Peer, lock: Lock): Lock {
  const now = Date.now();
  mesh.store.run('UPDATE locks SET expires_at = ?, released_by = ? WHERE id = ?', now, peer.name, lock.id);
  mesh.record(peer.name, lock.holder === peer.name ? 'lock.released' : 'lock.broken', lock.resource);
  return { ...lock, expires_at: iso(now), released_by: peer.name };
}

export function releaseLock(mesh: Mesh, peer: Peer, written: string, options: LockOptions = {}): Lock {
  return mesh.change(() => end(mesh, peer, heldLock(mesh, peer, written, options)));
}

export function releaseAllLocks(mesh: Mesh, peer: Peer): Lock[] {
  return mesh.change(() =>
    listLocks(mesh)
      .filter(({ holder }) => holder === peer.name)
      .map((lock) => end(mesh, peer, lock)),
  );
}
