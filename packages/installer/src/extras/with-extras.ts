// Adds the MCP server and the instructions to what a host has of ours. Trouble with either never holds up the hooks.
import { resolve } from 'node:path';
import { readInstallRecord, UserError } from '@hive-mind/core';
import { AGENT_INSTRUCTIONS, errorCode } from '@hive-mind/shim-core/internal';
import type { Host } from '../host.js';
import { serverCommand } from '../runtime/server-command.js';
import type { BareSite, Site } from '../sites/site.js';
import { type Extra, ownEdit, sharedEdit } from './extra.js';
import { instructionsBlock } from './instructions-block.js';
import { ServerList } from './server-entry.js';

/** One that is left out stays as the last install had it. */
export interface Choices {
  /** Register the MCP server. At first it is on, and a host that has guests never gets it. */
  mcp?: boolean;
  /** Add our instructions to the host's own instruction file. At first it is off. */
  instructions?: boolean;
}

/** Where hooks save and recall unasked, a few tools are enough. */
export const serverFor = ({ kind, id }: Host, dataDir: string) =>
  serverCommand(dataDir, { tools: kind === 'mcp' ? 'all' : 'core', host: id });

export function whyNoServer(host: Host): string | undefined {
  if (host.kind === 'mcp' || !host.hasGuests) return undefined;
  return `${host.name} gets no MCP server, which could not tell you from anyone else who writes to it.`;
}

export function withExtras(host: Host, site: BareSite, choices: Choices): Site {
  const { env, dataDir } = site;
  const record = readInstallRecord(dataDir, host.id);
  const edits = [...site.edits];
  const clearPaths: string[] = [];
  const obstacles = new Map<string, string>();

  function attempt<Result>(path: string, step: () => Result): Result | undefined {
    try {
      return step();
    } catch (error) {
      if (!(error instanceof UserError || errorCode(error))) throw error;
      obstacles.set(path, (error as Error).message);
      return undefined;
    }
  }

  function include(extra: Extra, isWanted: boolean): void {
    const { file, hasOurs } = extra;
    if (!hasOurs) clearPaths.push(file.path);
    const canAdd = () => {
      if (extra.add(file.text).text !== file.text) file.assertWritable();
      return true;
    };
    if (!(isWanted && attempt(file.path, canAdd)) && !hasOurs) return;
    const shared = edits.find((edit) => edit.file.path === file.path);
    if (!shared) edits.push(ownEdit(extra, isWanted));
    else
      edits[edits.indexOf(shared)] = sharedEdit(shared, extra, isWanted, record?.configs[file.path]?.created);
  }

  const listPaths = host.mcp.paths(env).map((path) => resolve(path));
  const lists = listPaths.flatMap((path) => attempt(path, () => new ServerList(host.mcp, path)) ?? []);
  const registered = lists.filter(({ ours }) => ours);
  const wantsServer = host.kind === 'mcp' || (!whyNoServer(host) && (choices.mcp ?? record?.mcp ?? true));
  for (const list of lists) include(list.asExtra(serverFor(host, dataDir)), wantsServer);

  const instructionsPath = host.instructionsPath?.(env);
  const blockPath = instructionsPath && resolve(instructionsPath);
  const block = blockPath && attempt(blockPath, () => instructionsBlock(blockPath, AGENT_INSTRUCTIONS));
  // They speak of tools, so they go when the server does.
  if (block) include(block, choices.instructions ?? (block.hasOurs && wantsServer));

  const matters = (path: string) =>
    record?.configs[path] !== undefined || (path === blockPath ? choices.instructions : wantsServer);
  return {
    ...site,
    edits,
    clearPaths,
    obstacles: new Map([...obstacles].filter(([path]) => matters(path))),
    server: {
      isWanted: wantsServer,
      command: registered[0]?.ours,
      missingFrom: lists
        .filter(({ ours, file }) => wantsServer && !ours && !obstacles.has(file.path))
        .map(({ file }) => file.path),
    },
    inspect: () => [
      ...site.inspect(),
      ...registered.flatMap(({ servers, file }) => host.mcp.inspect?.(servers, file.path) ?? []),
    ],
  };
}
