// Who is asking, when a command or a tool is not told.

import { PrivateWords, SessionJournal } from '@hive-mind/shim-core/internal';
import type { Mesh } from './mesh.js';
import { isLiveRow, PEER_VARIABLE, type PeerRow, peerRows } from './peers.js';
import { markOf, startingProcess } from './processes.js';
import { admit } from './sessions.js';

/** An agent that another has started has both variables, and joined later. */
function byVariable(mesh: Mesh): PeerRow | undefined {
  return peerRows(mesh, 'variable IS NOT NULL')
    .filter(({ variable, session }) => process.env[variable ?? ''] === session)
    .sort((a, b) => b.joined_at - a.joined_at)[0];
}

/** The live sessions of the process that started this one. Only one that is in a turn can be asking. */
function byProcess(mesh: Mesh): PeerRow[] {
  const mark = startingProcess()?.mark;
  const rows = mark ? peerRows(mesh, 'process = ?', JSON.stringify(mark)) : [];
  const live = rows.filter(isLiveRow);
  const busy = live.filter(({ state }) => state === 'busy');
  return busy.length > 0 ? busy : live;
}

function callingSession(mesh: Mesh): PeerRow | undefined {
  const siblings = byProcess(mesh);
  // The process goes first: a variable may have been inherited from an agent further up.
  return siblings.length === 1 ? siblings[0] : byVariable(mesh);
}

/** The name of the peer that runs this command, if its host or `run` tells us. */
export function identify(mesh: Mesh): string | undefined {
  return callingSession(mesh)?.name ?? (process.env[PEER_VARIABLE] || undefined);
}

/** Those of the session that runs this command, whichever peer it acts as. */
export function callersPrivateWords(mesh: Mesh): PrivateWords {
  const { host, session } = callingSession(mesh) ?? {};
  return host && session
    ? new SessionJournal(mesh.dataDir, host, session).privateWords(mesh.project)
    : new PrivateWords();
}

/** As `identify`, for an MCP server. If its host has no hooks, the server stands for the session. */
export function identifyClient(mesh: Mesh, host = 'mcp'): string | undefined {
  const known = identify(mesh);
  if (known || byProcess(mesh).length > 0) return known;
  // An editor starts servers and hooks from different processes, so all that we have is who is in a turn.
  const inTurn = peerRows(mesh, "host = ? AND state = 'busy'", host).filter(isLiveRow);
  if (inTurn.length > 0) return inTurn.length === 1 ? inTurn[0]?.name : undefined;
  const mark = markOf(process.pid);
  const session = `mcp-${mark.pid}-${mark.started ?? Math.round(performance.timeOrigin)}`;
  const { checkout } = mesh.project;
  return mesh.change(() =>
    admit(mesh, { host, session, state: 'idle', at: Date.now(), checkout, process: mark }),
  );
}
