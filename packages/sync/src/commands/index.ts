import type { Upkeep } from '@hive-mind/core';
import {
  type CommonOptions,
  command,
  dataFolder,
  memories,
  report,
  tell,
  withProgress,
} from '@hive-mind/kit';
import { type Command, InvalidArgumentError } from 'commander';
import { syncInBackground } from '../background.js';
import { isMachineName } from '../machine.js';
import { turnOff, turnOn } from '../setup.js';
import { syncStatus } from '../status.js';
import { sync } from '../sync.js';
import { connectedLines, resultLines, statusLines, unscrubbedLines } from './lines.js';
import { addSyncProjectCommands } from './projects.js';

function machineName(name: string): string {
  if (isMachineName(name)) return name;
  throw new InvalidArgumentError('It must be up to 32 letters, digits, dots, hyphens and underscores.');
}

export function addSyncCommands(program: Command, features: readonly Upkeep[]): void {
  program.commandsGroup('Other ways in:');
  const group = program.command('sync').description('share memory between machines, through PostgreSQL');

  command(group, 'now', 'send and receive what has changed (the default)', { isDefault: true }).action(
    async (options: CommonOptions) => {
      const result = await withProgress('Syncing', 0, (onProgress) =>
        sync(dataFolder(features), { onProgress, notify: tell }),
      );
      report(options, result, resultLines);
      for (const line of unscrubbedLines(result.unscrubbed)) tell(line);
    },
  );

  command(group, 'init <url>', 'connect to postgres://user@host/database, and say what would be sent')
    .option('--name <name>', 'what other machines call this one, in place of its host name', machineName)
    .action(async (url: string, options: CommonOptions & { name?: string }) => {
      const connected = await turnOn(dataFolder(features), url, { name: options.name, notify: tell });
      report(options, connected, connectedLines);
      if (connected.password_from_environment)
        tell('PGPASSWORD is not saved, and a background sync may not be given it. ~/.pgpass serves both.');
    });

  command(group, 'status', 'say how far behind this machine is, and what it syncs').action(
    async (options: CommonOptions) => {
      const status = await syncStatus(dataFolder(features));
      report(options, status, () =>
        status.on ? statusLines(status) : 'Sync is off. `sync init <url>` turns it on.',
      );
    },
  );

  addSyncProjectCommands(group, features);

  command(group, 'off', 'disconnect, and keep all the memory that is here')
    .option('--delete', 'first remove from the server what came from this machine')
    .action(async (options: CommonOptions & { delete?: boolean }) => {
      const result = await turnOff(dataFolder(features), { deleting: options.delete, notify: tell });
      report(options, result, ({ was_on, deleted }) => {
        if (!was_on) return 'Sync was off already.';
        return options.delete
          ? `Sync is off. Removed ${memories(deleted)} from the server; other machines keep their copies.`
          : 'Sync is off. The server keeps what it was sent.';
      });
      if (result.unsent_forgotten > 0)
        tell(
          `The server still has ${memories(result.unsent_forgotten)} that you forgot here. \`sync init\` and \`sync\` would tell it.`,
        );
    });

  // What a hook starts.
  group.command('background', { hidden: true }).action(() => syncInBackground(dataFolder(features)));
}
