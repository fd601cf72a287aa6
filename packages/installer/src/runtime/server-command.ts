// How hosts start our MCP server. Like a hook's command, it names a launcher, and so outlives upgrades.
import { dirname, resolve } from 'node:path';
import { asRecord, dataPath } from '@hive-mind/shim-core/internal';
import type { ServerCommand } from '../mcp-description.js';

const LAUNCHER = /[/\\]bin[/\\]hive-mind-cli(?:\.cjs)?$/;

/** Hosts start a server without a shell, so on Windows a .cmd file would not do. */
export function serverCommand(
  dataDir: string,
  { tools, host }: { tools: 'core' | 'all'; host?: string },
  platform = process.platform,
): ServerCommand {
  const launcher = dataPath(dataDir, 'bin', 'hive-mind-cli');
  const args = ['mcp', 'start', '--tools', tools, ...(host ? ['--host', host] : [])];
  return platform === 'win32'
    ? { command: 'node', args: [`${launcher}.cjs`, ...args] }
    : { command: launcher, args };
}

export interface RegisteredServer extends ServerCommand {
  dataDir: string;
}

/** What an entry in a host's config runs, if that is our server. */
export function ourServer(entry: unknown): RegisteredServer | undefined {
  const fields = asRecord(entry);
  const words = [fields.command, fields.args ?? []].flat().map(String);
  const launcher = words.find((word, index) => LAUNCHER.test(word) && words[index + 1] === 'mcp');
  const [command = '', ...args] = words;
  return launcher ? { command, args, dataDir: resolve(dirname(launcher), '..') } : undefined;
}
