import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { command, dataFolder, print, readText, UsageError, VERSION } from '@hive-mind/kit';
import type { ServerOptions } from '@hive-mind/mcp-server';
import {
  asRecord,
  asString,
  expandHome,
  MAX_PAYLOAD_BYTES,
  parseObject,
} from '@hive-mind/shim-core/internal';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { FEATURES } from '../features.js';

const loadServer = (): typeof import('../entries/mcp-server.js') =>
  createRequire(__filename)('./mcp-server.cjs');

function aFolder(written: string): string {
  const path = resolve(expandHome(written));
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path;
  throw new InvalidArgumentError('It is not a folder.');
}

export function addMcpCommands(program: Command): void {
  const mcp = program.command('mcp').description('use the tools that agents and shims use');
  command(mcp, 'start', 'serve the tools over stdio, until the client goes')
    .addOption(
      new Option('--tools <set>', 'all of them, or the few that most people need')
        .choices(['core', 'all'])
        .default('all'),
    )
    .option('--host <host>', 'the host that is asking, for projects that are limited to some')
    .option('--project <folder>', 'work in this folder, for a host that starts servers elsewhere', aFolder)
    .action(({ tools, host, project }: Pick<ServerOptions, 'tools' | 'host' | 'project'>) =>
      loadServer().startServer({
        cwd: process.cwd(),
        version: VERSION,
        project,
        tools,
        host,
      }),
    );

  command(mcp, 'call <tool>', "call one tool; a tool's failure is reported in the envelope, with exit 0")
    .option('--args <json>', 'its arguments, or - to read them from stdin', '{}')
    .option('--host <host>', 'the host that is asking, for projects that are limited to some')

    .action(async (tool: string, options: { args: string; host?: string }) => {
      const given = parseObject(
        options.args === '-' ? await readText(undefined, MAX_PAYLOAD_BYTES) : options.args,
      );
      if (!given) throw new UsageError('--args must be a JSON object.');
      const { cwd, host, store } = asRecord(given.caller);
      const caller = {
        cwd: asString(cwd) ?? process.cwd(),
        host: asString(host) ?? options.host,
        store: asString(store),
        isShim: given.caller !== undefined,
      };
      // Loaded late, so that no other command pays for the schemas.
      const { callTool } = await import('@hive-mind/mcp-server');
      print(JSON.stringify(await callTool(dataFolder(FEATURES), caller, tool, given), null, 2));
    });
}
