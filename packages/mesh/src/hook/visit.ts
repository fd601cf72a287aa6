// What a hook does in the database, when it has reason to open it.
import { openMemory, StoreError } from '@hive-mind/core';
import type { News, SessionEvent } from '@hive-mind/shim-core/internal';
import { recordEdits } from '../edits.js';
import type { SignIn } from '../files.js';
import { type Handoff, handoffRecords, listHandoffs, takeHandoff } from '../handoffs.js';
import { listLocks } from '../locks.js';
import type { Mesh } from '../mesh.js';
import { markDelivered } from '../messages.js';
import { requirePeer, updatePeer } from '../peers.js';
import { admit, forgetEndedProcess, retirePredecessors } from '../sessions.js';
import { keepTelling } from '../tellings.js';
import { MINUTE_MS } from '../time.js';
import { type Fact, factsFor } from './facts.js';
import type { MeshCursor, Progress } from './progress.js';
import { isInSharedServer, placed } from './shared-server.js';
import { snapshotOf } from './snapshot.js';

/** Someone who holds the lock for longer is not waited for. The next prompt brings what this one missed. */
export const HOOK_BUSY_MS = 100;
/** A peer's death announces nothing, so a session that has company looks this often. */
const LOOK_AGAIN_MS = MINUTE_MS;

export type MeshVisit = SessionEvent & Progress;

/** Its progress holds only what has changed. */
export interface Visited extends News, Progress {
  /** The frames of the handoffs in `text`, which a briefing need not repeat. */
  frames?: string[];
}

/** Looking at the mesh, or at memory, is not work. */
export const didWork = ({ files = [], commands = [] }: MeshVisit): boolean =>
  files.length > 0 || commands.some((command) => !command.includes('hive-mind'));

function waitingHandoffs(mesh: Mesh, { host, project, cwd }: MeshVisit): Handoff[] {
  if (handoffRecords(mesh).length === 0) return [];
  const memory = openMemory(
    { dataDir: mesh.dataDir, features: [] },
    { kind: 'hook', host, project, folder: cwd },
    { busyMs: HOOK_BUSY_MS, readOnly: true },
  );
  try {
    return listHandoffs(mesh, memory);
  } catch (error) {
    // The store's own part of the hook reports it.
    if (error instanceof StoreError) return [];
    throw error;
  } finally {
    memory.close();
  }
}

function nextLook(mesh: Mesh, facts: Fact[]): number | undefined {
  const times = listLocks(mesh).map(({ expires_at }) => Date.parse(expires_at));
  if (facts.some(({ key }) => key.startsWith('peer '))) times.push(Date.now() + LOOK_AGAIN_MS);
  return times.length > 0 ? Math.min(...times) : undefined;
}

function tell(mesh: Mesh, name: string, visit: MeshVisit, maxBytes: number): Visited {
  const me = requirePeer(mesh, name);
  const handoffs = waitingHandoffs(mesh, visit);
  const facts = factsFor(mesh, me, handoffs);
  // A host that is briefed at its first prompt can then be spared a second look.
  if (!visit.listens)
    return facts.length === 0 && !visit.told ? { cursor: { version: mesh.version, isQuiet: true } } : {};
  const { text, shown: keys = [], told, hasMore } = snapshotOf(mesh, me, facts, { ...visit, maxBytes });
  if (text) updatePeer(mesh, name, { is_known: 1 });
  for (const [kind, id] of keys.map((key) => key.split(' ')))
    if (kind === 'message') markDelivered(mesh, name, Number(id));

  const shown = handoffs.filter(({ id }) => keys.includes(`handoff ${id}`));
  // A session that was at work before a handoff was left is busy with something else.
  const offered = shown.filter(({ created_at }) => created_at <= me.joined_at).map(({ id }) => id);
  const cursor: MeshCursor = {
    version: mesh.version,
    until: hasMore ? 0 : nextLook(mesh, facts),
    isQuiet: facts.length === 0,
    offered: [...new Set([...(visit.cursor?.offered ?? []), ...offered])],
  };
  const hasChanged = JSON.stringify(told) !== JSON.stringify(visit.told);
  return {
    text,
    id: text && keepTelling(mesh, name, text),
    cursor,
    told: hasChanged ? told : undefined,
    frames: shown.map(({ frame_id }) => frame_id),
  };
}

function endTurn(mesh: Mesh, name: string, visit: MeshVisit): Visited {
  const { files = [], cursor = { version: 0 } } = visit;
  recordEdits(mesh, name, files);
  if (!didWork(visit)) return {};
  for (const id of cursor.offered ?? []) takeHandoff(mesh, name, id);
  return cursor.offered?.length || !visit.cursor ? { cursor: { ...cursor, offered: [] } } : {};
}

export function visitMesh(mesh: Mesh, visit: MeshVisit, line: SignIn, maxBytes: number): Visited {
  return mesh.change(() => {
    // Its host has left another session for this one.
    if (['clear', 'resume', 'fork'].includes(visit.reason ?? '')) retirePredecessors(mesh, line);
    if (!line.process) forgetEndedProcess(mesh, line);
    const name = admit(
      mesh,
      visit.isOpening && isInSharedServer(visit.traits) ? placed(mesh, visit, line) : line,
    );
    if (visit.moment === 'end') return {};
    return visit.moment === 'reply' ? endTurn(mesh, name, visit) : tell(mesh, name, visit, maxBytes);
  });
}
