import { UserError } from '@hive-mind/core';
import { checkName } from './input.js';
import type { Mesh } from './mesh.js';
import { isRunning, type ProcessMark } from './processes.js';
import { HOUR_MS, iso, MINUTE_MS } from './time.js';

export type PeerStatus = 'idle' | 'busy' | 'blocked' | 'stale' | 'exited';

export interface Peer {
  name: string;
  status: PeerStatus;
  /** A terminal has neither. */
  host?: string;
  session_id?: string;
  tags: string[];
  /** The worktree that it works in. */
  checkout?: string;
  joined_at: string;
  seen_at: string;
}

export interface PeerRow {
  name: string;
  host: string | null;
  session: string | null;
  state: 'idle' | 'busy' | 'exited';
  tags: string;
  checkout: string | null;
  /** The host's process, and that of the `run` command or the terminal that it is under, as JSON. */
  process: string | null;
  runner: string | null;
  has_own_process: number;
  variable: string | null;
  /** Its tmux pane, as JSON. */
  pane: string | null;
  /** The pane that the user last let go of, and its owner, as JSON. */
  let_go: string | null;
  /** When someone began to wake it, until it takes a prompt. */
  called_at: number | null;
  wake_address: string | null;
  /** How often it has been woken since a person last wrote to it. */
  wakes: number;
  joined_at: number;
  seen_at: number;
  is_blocked: number;
}

/** The address of every peer. */
export const EVERYONE = 'all';
/** The name under which a person acts from the web console. */
export const CONSOLE = 'console';

/** How long a peer may give no sign before it is stale. A turn gives none until it ends. */
const PATIENCE_MS = { idle: 30 * MINUTE_MS, busy: 2 * HOUR_MS, running: 12 * HOUR_MS };
const MAX_TAGS = 10;

export const isLive = ({ status }: Pick<Peer, 'status'>): boolean =>
  status !== 'stale' && status !== 'exited';

export const runs = (mark: string | null): boolean | undefined =>
  mark ? isRunning(JSON.parse(mark) as ProcessMark) : undefined;

function statusOf(row: PeerRow): PeerStatus {
  if (row.state === 'exited') return 'exited';
  const silence = Date.now() - row.seen_at;
  if (silence > PATIENCE_MS.running && !row.runner) return 'stale';
  const running = runs(row.runner ?? row.process);
  const isVouchedFor = running && (row.runner || (row.has_own_process && silence < PATIENCE_MS.running));
  if (running === false || (!isVouchedFor && silence > PATIENCE_MS[row.state])) return 'stale';
  return row.is_blocked ? 'blocked' : row.state;
}

export const isLiveRow = (row: PeerRow): boolean => isLive({ status: statusOf(row) });

export const peerOf = (row: PeerRow): Peer => ({
  name: row.name,
  status: statusOf(row),
  host: row.host ?? undefined,
  session_id: row.session ?? undefined,
  tags: JSON.parse(row.tags),
  checkout: row.checkout ?? undefined,
  joined_at: iso(row.joined_at),
  seen_at: iso(row.seen_at),
});

export const peerRow = (mesh: Mesh, name: string): PeerRow | undefined => peerRows(mesh, 'name = ?', name)[0];

/** In the order in which they joined. */
export function peerRows(mesh: Mesh, condition = '1', ...params: (string | number)[]): PeerRow[] {
  return mesh.store.all(
    `SELECT name, host, session, state, tags, checkout, process, runner, has_own_process, variable, pane, let_go,
       called_at, wake_address, wakes, joined_at, seen_at,
       EXISTS (SELECT 1 FROM tasks WHERE project = p.project AND status = 'blocked' AND owner = p.name) AS is_blocked
     FROM peers p WHERE project = ? AND ${condition} ORDER BY rowid`,
    mesh.no,
    ...params,
  );
}

/** Every peer that is remembered, those that have gone included. */
export const listPeers = (mesh: Mesh): Peer[] => peerRows(mesh).map(peerOf);

export const livePeers = (mesh: Mesh): Peer[] =>
  peerRows(mesh, '(seen_at > ? OR runner IS NOT NULL)', Date.now() - PATIENCE_MS.running)
    .map(peerOf)
    .filter(isLive);

export const findPeer = (mesh: Mesh, name: string): Peer | undefined =>
  peerRows(mesh, 'name = ?', name).map(peerOf)[0];

export function requirePeer(mesh: Mesh, name: string): Peer {
  const peer = findPeer(mesh, name);
  if (peer) return peer;
  const live = livePeers(mesh).map((other) => other.name);
  throw new UserError(
    `No peer is called ${name}. ${live.length ? `Live: ${live.join(', ')}.` : 'None is live.'}`,
  );
}

export function updatePeer(mesh: Mesh, name: string, columns: Record<string, string | number | null>): void {
  const assignments = Object.keys(columns).map((column) => `${column} = ?`);
  mesh.store.run(
    `UPDATE peers SET ${assignments.join(', ')} WHERE project = ? AND name = ?`,
    ...Object.values(columns),
    mesh.no,
    name,
  );
}

export function addPeer(mesh: Mesh, name: string, at = Date.now()): void {
  mesh.insert('peers', { name, state: 'idle', joined_at: at, seen_at: at });
  mesh.record(name, 'peer.joined');
}

/** The peer that a command acts as. A new name joins, and a peer that had gone is back. */
export function joinAs(mesh: Mesh, name: string): Peer {
  if (checkName(name, "A peer's name").toLowerCase() === EVERYONE)
    throw new UserError(`"${EVERYONE}" is the address of every peer, so it cannot name one.`);
  return mesh.change(() => {
    const known = findPeer(mesh, name);
    if (!known) addPeer(mesh, name);
    else if (!isLive(known)) {
      // Whatever process it had, this one is alive.
      const isInTerminal = runs(peerRow(mesh, name)?.runner ?? null);
      updatePeer(mesh, name, {
        state: 'idle',
        process: null,
        ...(!isInTerminal && { runner: null, pane: null }),
      });
      mesh.record(known.name, 'peer.returned');
    }
    const checkout = known?.checkout ?? mesh.project.checkout ?? null;
    updatePeer(mesh, name, { seen_at: Date.now(), is_known: 1, checkout });
    return requirePeer(mesh, name);
  });
}

export function tagPeer(mesh: Mesh, peer: Peer, tags: string[], { remove = false } = {}): Peer {
  const given = tags.map((tag) => checkName(tag.replace(/^tag:/i, ''), 'A tag').toLowerCase());
  return mesh.change(() => {
    const had = requirePeer(mesh, peer.name).tags;
    const missing = remove && given.find((tag) => !had.includes(tag));
    if (missing) throw new UserError(`${peer.name} has no tag ${missing}.`);
    const kept = remove ? had.filter((tag) => !given.includes(tag)) : [...new Set([...had, ...given])];
    if (kept.length > MAX_TAGS) throw new UserError(`A peer can have at most ${MAX_TAGS} tags.`);
    updatePeer(mesh, peer.name, { tags: JSON.stringify(kept) });
    mesh.record(peer.name, 'peer.tagged', kept.join(' '));
    return requirePeer(mesh, peer.name);
  });
}

/** Holds the name that `run --peer` gives whatever it starts. */
export const PEER_VARIABLE = 'HIVE_MIND_PEER';
