// How a host's session becomes a peer, and stays the same one.
import { type SignIn, takeSignIns } from './files.js';
import type { Mesh } from './mesh.js';
import { addPeer, isLiveRow, type PeerRow, peerRows, runs, updatePeer } from './peers.js';
import { isSamePane, paneIn } from './terminals/panes.js';
import { isLetGo } from './terminals/terminal.js';

/** The first word of its name. Someone else's shim can be called anything. */
export const shortNameOf = (host: string): string => /[a-z\d]{1,20}/.exec(host.toLowerCase())?.[0] ?? 'agent';

/** a, b, ... z, aa, ab */
const letters = (index: number): string =>
  (index >= 26 ? letters(Math.floor(index / 26) - 1) : '') + String.fromCharCode(97 + (index % 26));

export function freeName(mesh: Mesh, host: string): string {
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

/** In a terminal, the name goes with whichever session its host shows now. */
function mayTake(row: PeerRow, { host, process }: SignIn): boolean {
  if (!row.session || runs(row.process) === false) return true;
  return (
    Boolean(row.pane && process) && row.host === host && [null, JSON.stringify(process)].includes(row.process)
  );
}

/** The peer of the `run` command or the terminal that a session is in, unless another that is still going has it. */
function runnerRow(mesh: Mesh, line: SignIn): PeerRow | undefined {
  const { runAs = '', pane } = line;
  if (!runAs && !pane) return undefined;
  return peerRows(mesh, 'runner IS NOT NULL').find(
    (row) =>
      (row.name.toLowerCase() === runAs.toLowerCase() || isSamePane(paneIn(row), pane)) &&
      (isLiveRow(row) || runs(row.runner)) &&
      mayTake(row, line),
  );
}

/** Only a line that names its process knows of a pane. One that another peer's terminal has is not this session's. */
function settlePane(mesh: Mesh, name: string, row: PeerRow | undefined, { process, pane }: SignIn): void {
  if (!process || (row?.pane && runs(row.runner)) || !(pane || row?.pane)) return;
  const others = peerRows(mesh, 'pane IS NOT NULL AND name <> ?', name).filter((other) =>
    isSamePane(paneIn(other), pane),
  );
  const isTaken = isLetGo(mesh, pane) || others.some(({ runner }) => runs(runner));
  for (const other of isTaken ? [] : others) updatePeer(mesh, other.name, { pane: null });
  updatePeer(mesh, name, { pane: pane && !isTaken ? JSON.stringify(pane) : null });
}

/** Records a session's sign of life, and gives its peer's name. */
export function admit(mesh: Mesh, line: SignIn): string {
  const { host, session, state, at } = line;
  const own = sessionRow(mesh, host, session);
  const runner = runnerRow(mesh, line);
  if (own && runner && own.name !== runner.name) {
    updatePeer(mesh, own.name, { session: null });
    if (!runs(own.runner)) markExited(mesh, own);
  }
  const row = runner ?? own;
  const name = row?.name ?? freeName(mesh, host);

  if (!row) addPeer(mesh, name, at);
  else if (state === 'exited' && row.state !== 'exited') mesh.record(name, 'peer.exited');
  else if (state !== 'exited' && !isLiveRow(row) && at > row.seen_at) {
    // A line from the sheet may be the last that a killed session wrote.
    if (line.process || runs(row.process) !== false) mesh.record(name, 'peer.returned');
  }
  settlePane(mesh, name, row, line);
  updatePeer(mesh, name, {
    host,
    session,
    state: row?.state === 'exited' && at <= row.seen_at ? 'exited' : state,
    checkout: line.checkout ?? null,
    has_own_process: Number(line.hasOwnProcess ?? false),
    variable: line.variable ?? null,
    wake_address: line.wakeAddress ?? null,
    ...(state === 'busy' && { called_at: null }),
    ...(line.isTyped && { wakes: 0 }),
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
