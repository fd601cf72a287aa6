import type { Upkeep } from '@hive-mind/core';
import { report, withMemory } from '@hive-mind/kit';
import type { Command } from 'commander';
import { overviewFor } from '../overview.js';
import type { TerminalHost } from '../terminals/host.js';
import { meshAction, meshCommand, observing, type PeerOptions } from './context.js';
import { addEventCommands } from './events.js';
import { addHandoffCommands, handoffLines } from './handoffs.js';
import { addLockCommands, lockTable } from './locks.js';
import { addMessageCommands, messageLines } from './messages.js';
import { addPeerCommands, peerTable } from './peers.js';
import { addTaskCommands, taskTable } from './tasks.js';

const section = (heading: string, lines: string[]) =>
  lines.length > 0 ? [`${heading}:`, ...lines.map((line) => `  ${line}`)] : [];

const showOverview = (features: readonly Upkeep[]) =>
  meshAction(async (options: PeerOptions) => {
    const overview = await withMemory(features, (memory) =>
      observing(options, (mesh, peer) => overviewFor(mesh, memory, peer)),
    );
    report(options, overview, ({ you, peers, tasks, locks, handoffs, unread }) => {
      const lines = [
        ...(you ? [`You are ${you}.`] : []),
        ...section('Peers', peerTable(peers)),
        ...section('Tasks', taskTable(tasks)),
        ...section('Locks', lockTable(locks)),
        ...section('Handoffs', handoffs.flatMap(handoffLines)),
        ...section('Unread messages', unread.flatMap(messageLines)),
      ];
      return lines.length > 0 ? lines : 'No peer is live in this project, and nothing is waiting.';
    });
  });

export function addMeshCommands(
  program: Command,
  features: readonly Upkeep[],
  hosts: readonly TerminalHost[],
): void {
  program.commandsGroup('Live sessions:');
  const mesh = meshCommand(
    program,
    'mesh',
    "show this project's live sessions, and what they hold and wait for",
  );
  mesh.action(showOverview(features));
  // Under `mesh` too, so that an agent can add any of them to the one line that it was given.
  for (const parent of [program, mesh]) {
    addPeerCommands(parent, features, hosts);
    addTaskCommands(parent);
    addMessageCommands(parent, hosts);
    addLockCommands(parent);
    addHandoffCommands(parent, features);
    addEventCommands(parent);
  }
}
