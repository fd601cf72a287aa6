// How a host's session becomes a peer, and stays the same one.
import { type SignIn, takeSignIns } from './files.js';
import type { Mesh } from './mesh.js';
import { addPeer, isLiveRow, type PeerRow, peerRows, runs, updatePeer } from './peers.js';

/** The first word of its name. Someone else's shim can be called anything. */
export const shortNameOf = (host: string): string => /[a-z\d]{1,20}/.exec(host.toLowerCase())?.[0] ?? 'agent';

/** a, b, ... z, aa, ab */
const letters = (index: number): string =>
  (index >= 26 ? letters(Math.floor(index / 26) - 1) : '') + String.fromCharCode(97 + (index % 26));

function freeName(mesh: Mesh, host: string): string {
  const prefix = `${shortNameOf(host)}-`;
  const names = mesh.store.value<string>(
    'SELECT json_group_array(lower(name)) FROM peers WHERE project = ?',
    mesh.no,
  );
  const taken = new Set<string>(JSON.parse(names ?? '[]'));
  let index = 0;
  while (taken.has(prefix + letters(index))) index++;
  return prefix + letters(index);
}

export const sessionRow = (mesh: Mesh, host: string, session: string): PeerRow | undefined =>
  peerRows(mesh, 'host = ? AND session = ?', host, session)[0];

/** The peer of a running `run` command, unless another session that is still going has it. */
function runnerRow(mesh: Mesh, name: string): PeerRow | undefined {
  const [row] = peerRows(mesh, 'name = ? AND runner IS NOT NULL', name);
  return row && isLiveRow(row) && (!row.session || runs(row.process) === false) ? row : undefined;
}

/** Records a session's sign of life, and gives its peer's name. */
export function admit(mesh: Mesh, line: SignIn): string {
  const { host, session, state, at } = line;
  const own = sessionRow(mesh, host, session);
  const runner = line.runAs ? runnerRow(mesh, line.runAs) : undefined;
  if (own && runner && own.name !== runner.name) {
    updatePeer(mesh, own.name, { session: null });
    markExited(mesh, own);
  }
  const row = runner ?? own;
  const name = row?.name ?? freeName(mesh, host);

  if (!row) addPeer(mesh, name, at);
  else if (state === 'exited' && row.state !== 'exited') mesh.record(name, 'peer.exited');
  else if (state !== 'exited' && !isLiveRow(row) && at > row.seen_at) {
    // A line from the sheet may be the last that a killed session wrote.
    if (line.process || runs(row.process) !== false) mesh.record(name, 'peer.returned');
  }
  updatePeer(mesh, name, {
    host,
    session,
    state: row?.state === 'exited' && at <= row.seen_at ? 'exited' : state,
    checkout: line.checkout ?? null,
    has_own_process: Number(line.hasOwnProcess ?? false),
    variable: line.variable ?? null,
    seen_at: Math.max(at, row?.seen_at ?? 0),
    process: line.process ? JSON.stringify(line.process) : (row?.process ?? null),
    // It has been resumed outside the `run` that named it.
    ...(row && runs(row.runner) === false && { runner: null }),
  });
  return name;
}

export function admitSignIns(mesh: Mesh): void {
  for (const line of takeSignIns(mesh.dataDir, mesh.project.key)) admit(mesh, line);
}

function markExited(mesh: Mesh, { name, state }: PeerRow): void {
  if (state === 'exited') return;
  updatePeer(mesh, name, { state: 'exited' });
  mesh.record(name, 'peer.exited');
}

/** After `/clear` or `/resume`, the session that the same process served before is over. */
export function retirePredecessors(mesh: Mesh, { host, session, process, hasOwnProcess }: SignIn): void {
  if (!process || !hasOwnProcess) return;
  const condition = 'host = ? AND process = ? AND session != ?';
  for (const row of peerRows(mesh, condition, host, JSON.stringify(process), session)) {
    // Under `run`, the name goes on to the next session.
    if (row.runner) updatePeer(mesh, row.name, { session: null });
    else markExited(mesh, row);
  }
}

/** A hook is running, so a process that has ended was an earlier one of this session. */
export function forgetEndedProcess(mesh: Mesh, { host, session }: SignIn): void {
  const row = sessionRow(mesh, host, session);
  if (!row || runs(row.process) !== false) return;
  updatePeer(mesh, row.name, { process: null, state: 'exited' });
}
