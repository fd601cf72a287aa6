import { type CommonOptions, command, report, table, tell, wholeNumber } from '@hive-mind/kit';
import { quoteForShell, resolveDataDir } from '@hive-mind/shim-core/internal';
import type { Command } from 'commander';
import { type Started, startConsole } from './start.js';
import { stopConsole } from './stop.js';

interface WebOptions extends CommonOptions {
  port?: number;
  lan?: boolean;
  dataDir?: string;
}

const MAX_PORT = 65_535;

function startedLines({ url, lan_urls, pid, log, reused }: Started, down: string): string[] {
  return [
    `The console is ${reused ? 'already ' : ''}running. Its address is its key, so keep it to yourself.`,
    ...table([
      ['Open', url],
      ...lan_urls.map((other) => ['On your network', other]),
      ['Process', pid],
      ['Log', log],
      ['Stop it with', down],
    ]),
  ];
}

export function addWebCommands(program: Command): void {
  program.commandsGroup('Other ways in:');
  command(program, 'web', 'start the web console in the background, and print its address')
    .option('--port <n>', 'listen on this port; 0 picks a free one', wholeNumber(MAX_PORT, 0))
    .option('--lan', 'let other machines on your network reach it, unencrypted')
    .action(async (options: WebOptions) => {
      const { port, lan = false } = options;
      const dataDir = resolveDataDir();
      const down = `${program.name()} down${options.dataDir ? ` --data-dir ${quoteForShell(dataDir)}` : ''}`;
      const started = await startConsole({ dataDir, port, lan });
      if ((lan && !started.lan) || (port && port !== started.port))
        tell(`It was started with other options, which stand until you run \`${down}\`.`);
      if (started.lan)
        tell(
          'Warning: the traffic is not encrypted. Anyone who can watch your network can read your memory, and take the token.',
        );
      report(options, started, () => startedLines(started, down));
    });

  command(program, 'down', 'stop the web console').action((options: CommonOptions) =>
    report(options, stopConsole(resolveDataDir()), ({ stopped }) =>
      stopped ? 'The console has stopped.' : 'The console is not running.',
    ),
  );
}
