import { UserError } from '@hive-mind/core';
import { MCP_SERVER_NAME } from '@hive-mind/shim-core/internal';
import { JSON_SYNTAX } from './config/json-syntax.js';
import { serverEntry } from './extras/server-entry.js';
import { serverFor, whyNoServer } from './extras/with-extras.js';
import type { Host } from './host.js';
import { serverCommand } from './runtime/server-command.js';

/** A config that holds our server alone: in a host's own form, or else in the one that most clients take. */
export function serverSnippet(dataDir: string, host?: Host): string {
  if (!host)
    return JSON_SYNTAX.insert('', ['mcpServers', MCP_SERVER_NAME], {
      ...serverCommand(dataDir, { tools: 'all' }),
    });
  const refusal = whyNoServer(host);
  if (refusal) throw new UserError(refusal);
  const { syntax = JSON_SYNTAX, key } = host.mcp;
  return syntax.insert('', [...key, MCP_SERVER_NAME], serverEntry(host.mcp, serverFor(host, dataDir)));
}
