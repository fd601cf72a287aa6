import { report, withMemory } from '@hive-mind/kit';
import { overviewFor } from '@hive-mind/mesh';
import type { Command } from 'commander';
import { meshAction, meshCommand, observing } from './mesh/context.js';
import { addEventCommands } from './mesh/events.js';
import { addHandoffCommands, handoffLines } from './mesh/handoffs.js';
import { addLockCommands, lockTable } from './mesh/locks.js';
import { addMessageCommands, messageLines } from './mesh/messages.js';
import { addPeerCommands, peerTable } from './mesh/peers.js';
import { addTaskCommands, taskTable } from './mesh/tasks.js';

const section = (heading: string, lines: string[]) =>
  lines.length > 0 ? [`${heading}:`, ...lines.map((line) => `  ${line}`)] : [];

const showOverview = meshAction(async (_: [], options) => {
  const overview = await withMemory((memory) =>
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

export function addMeshCommands(program: Command): void {
  const mesh = meshCommand(
    program,
    'mesh',
    "show this project's live sessions, and what they hold and wait for",
  );
  mesh.action(showOverview);
  // Under `mesh` too, so that an agent can add any of them to the one line that it was given.
  for (const parent of [program, mesh]) {
    addPeerCommands(parent);
    addTaskCommands(parent);
    addMessageCommands(parent);
    addLockCommands(parent);
    addHandoffCommands(parent);
    addEventCommands(parent);
  }
}
