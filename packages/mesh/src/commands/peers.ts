import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { type Upkeep, UserError } from '@hive-mind/core';
import { count, table, UsageError } from '@hive-mind/kit';
import { errorCode } from '@hive-mind/shim-core/internal';
import type { Command } from 'commander';
import type { Mesh } from '../mesh.js';
import { withMesh } from '../open-mesh.js';
import { isLive, listPeers, PEER_VARIABLE, type Peer, tagPeer } from '../peers.js';
import { leave, startRun, usersEnvironment } from '../runs.js';
import type { TerminalHost } from '../terminals/host.js';
import { findTerminal } from '../terminals/terminal.js';
import { ago } from '../time.js';
import {
  asPeer,
  here,
  type ListOptions,
  listing,
  meshAction,
  meshCommand,
  type PeerOptions,
} from './context.js';
import { addTerminalCommands } from './terminals.js';

/** A peer that has gone is listed for this long. */
const RECENT_MS = 2 * 3_600_000;

type ListedPeer = Peer & { has_terminal?: boolean };

export const peerTable = (peers: ListedPeer[]): string[] =>
  table(
    peers.map(({ name, status, host = 'terminal', seen_at, tags, has_terminal }) => [
      name,
      status,
      has_terminal ? `${host}, in tmux` : host,
      `seen ${ago(seen_at)}`,
      tags.map((tag) => `tag:${tag}`).join(' '),
    ]),
  );

function recentPeers(mesh: Mesh, { all }: ListOptions): ListedPeer[] {
  const isRecent = ({ seen_at }: Peer) => Date.now() - Date.parse(seen_at) < RECENT_MS;
  return listPeers(mesh)
    .filter((peer) => all || isLive(peer) || isRecent(peer))
    .map((peer) => (findTerminal(mesh, peer.name) ? { ...peer, has_terminal: true } : peer));
}

/** Gives the exit code, as a shell would. */
async function runToEnd([program = '', ...args]: string[], peer: Peer): Promise<number> {
  const child = spawn(program, args, {
    stdio: 'inherit',
    env: { ...usersEnvironment(), [PEER_VARIABLE]: peer.name },
  });
  // The terminal sends these to the child itself, which may well go on.
  for (const signal of ['SIGINT', 'SIGQUIT']) process.on(signal, () => {});
  for (const signal of ['SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
  const [code, signal] = await once(child, 'exit').catch((error: unknown) => {
    throw new UserError(`${program} could not be started (${errorCode(error)}).`);
  });
  return code ?? 128 + constants.signals[signal as NodeJS.Signals];
}

const run = meshAction(async (words: string[], { peer: name, tag }: PeerOptions & { tag?: string[] }) => {
  if (name === undefined) throw new UsageError('Give the name to run under with --peer NAME.');
  const { dataDir, project, peer } = here((mesh) => ({
    ...mesh,
    peer: mesh.change(() => (tag ? tagPeer(mesh, startRun(mesh, name), tag) : startRun(mesh, name))),
  }));
  try {
    process.exitCode = await runToEnd(words, peer);
  } finally {
    withMesh(dataDir, project, (mesh) => leave(mesh, peer));
  }
});

export function addPeerCommands(
  parent: Command,
  features: readonly Upkeep[],
  hosts: readonly TerminalHost[],
): void {
  meshCommand(parent, 'peers', 'list the sessions in this project')
    .option('--all', 'those that went hours ago too')
    .action(listing('peers', recentPeers, peerTable, 'No peer is live in this project.'));

  const peer = parent
    .command('peer')
    .description("start, join and stop peers' terminals; tag yourself, or leave");
  addTerminalCommands(parent, peer, features, hosts);
  meshCommand(peer, 'tag <tag...>', 'add tags, by which messages can reach you')
    .option('--remove', 'remove them')
    .action(asPeer(tagPeer, (tagged) => peerTable([tagged])));
  meshCommand(peer, 'leave', 'release your locks, and let others take over your tasks').action(
    asPeer(
      (mesh, me) => ({ name: me.name, released: leave(mesh, me) }),
      ({ name, released }) => `${name} has left, and released ${count(released.length, 'lock')}.`,
    ),
  );

  meshCommand(parent, 'run <command...>', 'run a command as a named peer, which leaves when it ends')
    .usage('--peer <name> [options] -- <command...>')
    .option('--tag <tag>', 'give it a tag; may be repeated', (tag, tags: string[] = []) => [...tags, tag])
    .action(run);
}
