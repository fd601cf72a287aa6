import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { type Upkeep, UserError } from '@hive-mind/core';
import {
  type CommonOptions,
  command,
  type LaunchableHost,
  report,
  startable,
  tell,
  withMemory,
} from '@hive-mind/kit';
import { errorCode, quoteForShell } from '@hive-mind/shim-core/internal';
import { type Command, Option } from 'commander';
import { handover, resumption } from './continue.js';
import { findSession, latestSessions } from './sessions.js';

interface ContinueOptions extends CommonOptions {
  in?: string;
  print?: boolean;
  fresh?: boolean;
}

export function addContinueCommand(
  program: Command,
  features: readonly Upkeep[],
  hosts: readonly LaunchableHost[],
): void {
  async function run(id: string | undefined, options: ContinueOptions): Promise<void> {
    // The store is closed before the host starts, since that may run for hours.
    const { host, cwd, ...plan } = await withMemory(features, (memory, here) => {
      const views = memory.viewsOf(here);
      const session = id ? findSession(views, id) : latestSessions(views, 1)[0];
      if (!session)
        throw new UserError(
          `${here.key} has no session${id ? ` ${id}` : ''}. \`sessions\` lists those of the folder that you are in.`,
        );
      const host = hosts.find((each) => each.id === (options.in ?? session.host));
      if (!host) throw new UserError(`That session was in ${session.host}. Name a host with --in.`);
      const resume = options.fresh ? undefined : resumption(session, host);
      const prompt = resume ? undefined : handover(memory, here, session, host);
      const args = resume ?? (host.launch?.withPrompt && [...host.launch.withPrompt, prompt ?? '']);
      // A host finds its own session by the folder that it began in.
      const cwd = resume && existsSync(session.cwd) ? session.cwd : process.cwd();
      return {
        host,
        cwd,
        session_id: session.id,
        prompt,
        command: host.launch && args && [host.launch.program, ...args],
      };
    });
    if (options.print || options.json)
      return report(
        options,
        { host: host.id, cwd, ...plan },
        () => plan.prompt ?? plan.command?.map((word) => quoteForShell(word)).join(' ') ?? '',
      );

    const [name, ...args] = plan.command ?? [];
    if (!name)
      throw new UserError(
        `${host.name} cannot be started with a prompt. --print gives the text to paste into it.`,
      );
    const { status, error } = spawnSync(...startable(name, args), { cwd, stdio: 'inherit' });
    if (error)
      throw new UserError(
        `${name} ${errorCode(error) === 'ENOENT' ? 'was not found on PATH' : `did not start (${errorCode(error)})`}. --print shows what it would be given.`,
      );
    if (status !== 0 && !plan.prompt)
      tell(`If ${host.name} no longer has that session, --fresh starts a new one from memory.`);
    process.exitCode = status ?? 1;
  }

  command(program, 'continue [session]', 'carry on the last session, or another, in any agent')
    .addOption(
      new Option('--in <host>', 'the host to start; by default its own').choices(hosts.map(({ id }) => id)),
    )
    .option('--fresh', 'start a new session even in its own host')
    .option('--print', 'print what the host would be given, and start nothing')
    .action(run);
}
