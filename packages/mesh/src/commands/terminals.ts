import { WriteStream } from 'node:tty';
import { completedAmong, listSessions, type Upkeep, UserError } from '@hive-mind/core';
import { type CommonOptions, command, nonEmpty, report, UsageError, withMemory } from '@hive-mind/kit';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { identify } from '../identify.js';
import type { Mesh } from '../mesh.js';
import { peerRow } from '../peers.js';
import { shortNameOf } from '../sessions.js';
import { attachTo } from '../terminals/attach.js';
import type { TerminalHost } from '../terminals/host.js';
import { exitOf } from '../terminals/own-server.js';
import { type Pane, paneIn, showPane } from '../terminals/panes.js';
import { adoptPane, hostStartedBy, startTerminal, stopTerminal } from '../terminals/start.js';
import { requireTerminal, type Terminal } from '../terminals/terminal.js';
import { requireTmux } from '../terminals/tmux.js';
import { typeLine } from '../terminals/typing.js';
import { here, meshAction } from './context.js';

interface StartOptions extends CommonOptions {
  kind?: TerminalHost;
  resume?: string;
  last?: boolean;
  continue?: boolean;
  force?: boolean;
  quiet?: boolean;
}

/** A host goes by its id, or by the first word of that. */
function kindOption(hosts: readonly TerminalHost[]): Option {
  const ids = hosts.map(({ id }) => id);
  return new Option('--kind <kind>', 'the host that it runs').choices(ids).argParser((kind) => {
    const host = hosts.find(({ id }) => [id, shortNameOf(id)].includes(kind));
    if (host) return host;
    throw new InvalidArgumentError(`Choose one of ${ids.join(', ')}, or leave it out for any other program.`);
  });
}

/** The host's latest conversation in this project, or the one whose id begins so. */
function conversationOf(
  features: readonly Upkeep[],
  { id: host, name }: TerminalHost,
  start = '',
): Promise<string> {
  if (!/^(?:\w[\w.:-]*)?$/.test(start)) throw new UsageError(`${start} is no id of a conversation.`);
  return withMemory(features, (memory, project) => {
    const stored = listSessions(memory.viewsOf(project, { personal: false }), start ? 1000 : 1, { host });
    const ids = stored.map(({ session_id }) => session_id);
    const id = completedAmong(ids, start);
    if (!id)
      throw new UserError(`No conversation of ${name} is stored for this project. Name one with --resume.`);
    return id;
  });
}

/** One that we started can be joined for a moment after it has ended, for its exit code. */
function paneToJoin(mesh: Mesh, name: string): Pane {
  const row = peerRow(mesh, name);
  const pane = row && paneIn(row);
  return pane?.isOurs && showPane(pane) && exitOf(pane) ? pane : requireTerminal(mesh, name).pane;
}

/** What is typed passes for the user's own words, and could answer a dialog. */
function terminalToTypeIn(mesh: Mesh, name: string): Terminal {
  if (peerRow(mesh, identify(mesh) ?? '')?.host)
    throw new UserError(`An agent cannot type for the user. Run \`msg send ${name} <text> --wake\` instead.`);
  return requireTerminal(mesh, name);
}

export function addTerminalCommands(
  parent: Command,
  peer: Command,
  features: readonly Upkeep[],
  hosts: readonly TerminalHost[],
): void {
  async function start(first: string | undefined, rest: string[], options: StartOptions): Promise<void> {
    // Without a name, the first word after `--` is the command's.
    const given = process.argv.indexOf('--');
    const isNamed = given === -1 || process.argv.length - given - 1 === rest.length;
    const [name, words] = isNamed || first === undefined ? [first, rest] : [undefined, [first, ...rest]];
    const host = options.kind ?? hostStartedBy(words, hosts);
    const resumes = options.resume || options.last || options.continue;
    if (resumes && !host) throw new UsageError('Say whose conversation it is with --kind.');
    const resume = resumes && host ? await conversationOf(features, host, options.resume) : undefined;
    const { columns, rows } = process.stdin.isTTY ? new WriteStream(0) : process.stdout;
    const wanted = {
      name,
      host,
      command: words,
      resume,
      force: options.force,
      cwd: process.cwd(),
      columns,
      rows,
    };
    const { peer: started, reused } = here((mesh) => startTerminal(mesh, wanted));
    const line = `${started.name} is ${reused ? 'already ' : ''}running. \`peer attach ${started.name}\` joins it, and Ctrl-\\ leaves it again.`;
    report(options, { ...started, reused }, () => (options.quiet ? started.name : line));
  }

  function attach(name: string, options: CommonOptions & { pane?: string; kind?: TerminalHost }) {
    const { pane: target, kind } = options;
    requireTmux();
    if (target)
      return report(
        options,
        here((mesh) => adoptPane(mesh, name, target, kind)),
        (adopted) => `Pane ${target} is ${adopted.name}'s now.`,
      );
    const pane = here((mesh) => paneToJoin(mesh, name), { evenIfClosed: true });
    if (!process.stdin.isTTY) throw new UsageError('`peer attach` needs a terminal.');
    process.exitCode = attachTo(pane);
  }

  command(peer, 'start [name] [command...]', 'start a peer in tmux, unless it is running')
    .usage('[name] [options] -- <command...>')
    .addOption(kindOption(hosts))
    .addOption(
      new Option('--resume <id>', 'open that conversation')
        .argParser(nonEmpty)
        .conflicts(['last', 'continue']),
    )
    .option('--last', "open the host's latest conversation in this project")
    .option('--continue', 'the same as --last')
    .option('--force', 'open a conversation although a live peer has it')
    .option('--quiet', "print only the peer's name")
    .action(meshAction(start));

  command(peer, 'attach <name>', "join a peer's terminal from this one")
    .option('--pane <pane>', 'instead, make this pane of your tmux its terminal, such as %3', nonEmpty)
    .addOption(kindOption(hosts))
    .action(meshAction(attach));

  command(peer, 'stop <name>', 'end a terminal that `peer start` made, or let go of any other').action(
    meshAction(async (name: string, options: CommonOptions) =>
      report(options, await here((mesh) => stopTerminal(mesh, name), { evenIfClosed: true }), (stopped) =>
        stopped.ended
          ? `Stopped ${stopped.name}.`
          : `Let go of ${stopped.name}'s pane. We did not start it, so it runs on.`,
      ),
    ),
  );

  command(parent, 'inject <name> <text...>', "type text, and Enter, into a peer's terminal")
    .allowUnknownOption()
    .action(
      meshAction(async (name: string, words: string[], options: CommonOptions) => {
        const terminal = here((mesh) => terminalToTypeIn(mesh, name));
        if (!(await typeLine(terminal, words.join(' '))))
          throw new UserError(`${name} has ended or is suspended, so it was not entered.`);
        report(options, { name: terminal.peer.name }, (typed) => `Typed it into ${typed.name}.`);
      }),
    );
}
