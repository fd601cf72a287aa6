import { print, report, wholeNumber } from '@hive-mind/kit';
import type { Command } from 'commander';
import { listEvents, type MeshEvent } from '../events.js';
import { follow } from '../follow.js';
import { MAX_EVENTS } from '../mesh.js';
import { meshAction, meshCommand, observing, orElse, type PeerOptions } from './context.js';

const eventLine = ({ at, peer, type, subject = '' }: MeshEvent) =>
  `${new Date(at).toLocaleString('sv-SE')}  ${peer}  ${type}  ${subject}`.trimEnd();

const tail = meshAction(async (options: PeerOptions & { limit: number; follow?: boolean }) => {
  const { mesh, events } = observing(options, (mesh) => ({ mesh, events: listEvents(mesh, options) }));
  if (!options.follow)
    return report(options, { events }, () => orElse(events.map(eventLine), 'Nothing has happened.'));

  let after = 0;
  const show = (latest: MeshEvent[]) => {
    for (const event of latest) print(options.json ? JSON.stringify(event) : eventLine(event));
    after = latest.at(-1)?.id ?? after;
  };
  show(events);
  // Printed once the database is closed: a reader that is slow must not hold its lock.
  for (;;) {
    const latest = await follow(mesh, (open) => {
      const found = listEvents(open, { after });
      return found.length > 0 ? found : undefined;
    });
    show(latest ?? []);
  }
});

export function addEventCommands(parent: Command): void {
  const event = parent.command('event').description('see what peers have done');
  meshCommand(event, 'tail', `print the latest events; a project keeps ${MAX_EVENTS}`)
    .option('-n, --limit <n>', 'how many', wholeNumber(MAX_EVENTS), 20)
    .option('-f, --follow', 'go on printing them as they come; with --json, one object a line')
    .action(tail);
}
