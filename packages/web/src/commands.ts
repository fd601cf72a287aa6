import { resolve } from 'node:path';
import { type CommonOptions, command, report, table, tell, UsageError, wholeNumber } from '@hive-mind/kit';
import { requireTmux } from '@hive-mind/mesh';
import { quoteForShell, resolveDataDir } from '@hive-mind/shim-core/internal';
import type { Command } from 'commander';
import { renderUnicodeCompact } from 'uqr';
import { type Started, startConsole } from './start.js';
import { stopConsole } from './stop.js';

interface WebOptions extends CommonOptions {
  port?: number;
  lan?: boolean;
  terminals?: boolean;
  cert?: string;
  key?: string;
  dataDir?: string;
}

const MAX_PORT = 65_535;

function startedLines(
  { url, lan_urls, pid, log, reused, terminals, fingerprint }: Started,
  down: string,
): string[] {
  return [
    `The console is ${reused ? 'already ' : ''}running. Its address is its key, so keep it to yourself.`,
    ...(terminals ? ["Whoever has it can type into your agents' terminals."] : []),
    ...table([
      ['Open', url],
      ...lan_urls.map((other) => ['On your network', other]),
      ...(fingerprint ? [['Certificate', `SHA-256 ${fingerprint}`]] : []),
      ['Process', pid],
      ['Log', log],
      ['Stop it with', down],
    ]),
    ...(lan_urls[0] ? ['', ...renderUnicodeCompact(lan_urls[0], { border: 2 }).split('\n')] : []),
  ];
}

export function addWebCommands(program: Command): void {
  program.commandsGroup('Other ways in:');
  command(program, 'web', 'start the web console in the background, and print its address')
    .option('--port <n>', 'listen on this port; 0 picks a free one', wholeNumber(MAX_PORT, 0))
    .option('--terminals', "show peers' terminals, and let them be typed into")
    .option('--lan', 'let other machines on your network reach it, over HTTPS')
    .option('--cert <file>', 'serve HTTPS with this certificate, in PEM form', (path) => resolve(path))
    .option('--key <file>', 'and with this key', (path) => resolve(path))
    .action(async (options: WebOptions) => {
      const { port, lan = false, terminals = false, cert, key } = options;
      if (Boolean(cert) !== Boolean(key)) throw new UsageError('--cert and --key go together.');
      if (terminals) requireTmux();
      const dataDir = resolveDataDir();
      const down = `${program.name()} down${options.dataDir ? ` --data-dir ${quoteForShell(dataDir)}` : ''}`;
      const started = await startConsole({ dataDir, port, lan, terminals, cert, key });
      if (
        (lan && !started.lan) ||
        (terminals && !started.terminals) ||
        (cert && started.reused) ||
        (port && port !== started.port)
      )
        tell(`It was started with other options, which stand until you run \`${down}\`.`);
      if (started.lan && !started.fingerprint)
        tell(`Warning: its traffic is not encrypted. Run \`${down}\`, and start it again.`);
      else if (started.lan && !cert)
        tell(
          'A browser warns of a certificate that it does not know. Go on only if it shows the fingerprint below.',
        );
      report(options, started, () => startedLines(started, down));
    });

  command(program, 'down', 'stop the web console').action((options: CommonOptions) =>
    report(options, stopConsole(resolveDataDir()), ({ stopped }) =>
      stopped ? 'The console has stopped.' : 'The console is not running.',
    ),
  );
}
