import { UserError } from '@hive-mind/core';
import type { HostProfile } from '@hive-mind/engine';
import type { Caller, Tool } from '@hive-mind/kit/tools';
import { AGENT_INSTRUCTIONS, GATEWAY_VARIABLE, MCP_SERVER_NAME } from '@hive-mind/shim-core/internal';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  CallToolRequestSchema,
  ErrorCode,
  type Tool as ListedTool,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  McpError,
  ReadResourceRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod/mini';
import { callTool, type ToolFolder, toolsOf } from './call-tool.js';
import { watchClientFolder } from './client-folder.js';
import { answerPromptHook, isPromptHook } from './prompt-hook.js';
import { findResource, isTemplate, RESOURCES, type Resource } from './resources.js';
import { withContext } from './with-context.js';

export interface ServerOptions extends ToolFolder {
  cwd: string;
  /** The folder to work in, whatever the client says. */
  project?: string;
  version: string;
  tools: 'core' | 'all';
  hosts: readonly HostProfile[];
  /** The id of the one that started the server. */
  host?: string;
}

/** The protocol takes a tool for destructive and open-world unless told otherwise. */
const NO_HINTS = { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false };

function listed(name: string, { title, description, annotations, input }: Tool): ListedTool {
  // Some model providers refuse a schema that names its dialect.
  const { $schema: _, ...schema } = z.toJSONSchema(input, { io: 'input' });
  const inputSchema = schema as ListedTool['inputSchema'];
  return { name, title, description, inputSchema, annotations: { title, ...NO_HINTS, ...annotations } };
}

/** The protocol's code for a resource that is not there. */
const NO_SUCH_RESOURCE = -32002;
const JSON_TYPE = 'application/json';

type Identify = () => Promise<Caller>;

/** The host that is really asking, which need not be the one whose config names this server. */
function askingHost(server: Server, { hosts, host }: ServerOptions): string | undefined {
  return hosts.find(({ id }) => id === host)?.borrowerOf?.(server.getClientVersion()?.name ?? '') ?? host;
}

/** An entry may be left in such a host's config, or in that of an agent which a gateway runs for its guests. */
const mayServeGuests = ({ hosts, host }: ServerOptions) =>
  process.env[GATEWAY_VARIABLE] === '1' || hosts.some(({ id, hasGuests }) => id === host && hasGuests);

function offerTools(server: Server, options: ServerOptions, identify: Identify): void {
  const { dataDir, features, tools, hosts } = options;
  const isOffered = (tool: Tool) =>
    !mayServeGuests(options) && !tool.hidden && (tool.core || tools === 'all');
  const offered = toolsOf(features).then(
    (all) => new Map(Object.entries(all).filter(([, tool]) => isOffered(tool))),
  );

  server.setRequestHandler(ListToolsRequestSchema, async () => ({
    tools: [...(await offered)].map(([name, tool]) => listed(name, tool)),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
    const { name, arguments: args = {} } = params;
    const { promptTool } = hosts.find(({ id }) => id === askingHost(server, options)) ?? {};
    if (promptTool && isPromptHook(promptTool, params))
      return answerPromptHook(dataDir, promptTool, args, signal);
    const envelope = (await offered).has(name)
      ? await callTool({ dataDir, features }, await identify(), name, args)
      : undefined;
    if (!envelope?.ok) throw new McpError(ErrorCode.InvalidParams, `There is no tool called ${name}.`);
    const client = server.getClientVersion()?.name;
    const isStrict = hosts.some(({ strictClient }) => strictClient && client?.startsWith(strictClient));
    const structuredContent = isStrict ? {} : undefined;
    return { content: envelope.content, structuredContent, isError: envelope.isError };
  });
}

function offerResources(server: Server, { dataDir, features }: ServerOptions, identify: Identify): void {
  const about = ({ uri, title, description }: Resource) => ({
    name: uri.replace('memory://', ''),
    title,
    description,
    mimeType: JSON_TYPE,
  });
  server.setRequestHandler(ListResourcesRequestSchema, () => ({
    resources: RESOURCES.filter((one) => !isTemplate(one)).map((one) => ({ uri: one.uri, ...about(one) })),
  }));
  server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({
    resourceTemplates: RESOURCES.filter(isTemplate).map((one) => ({ uriTemplate: one.uri, ...about(one) })),
  }));
  server.setRequestHandler(ReadResourceRequestSchema, async ({ params: { uri } }) => {
    const found = findResource(uri);
    if (!found) throw new McpError(NO_SUCH_RESOURCE, `There is no resource at ${uri}.`);
    try {
      const read = await withContext({ dataDir, features }, await identify(), (context) =>
        found.resource.read(context, found.variable),
      );
      return { contents: [{ uri, mimeType: JSON_TYPE, text: JSON.stringify(read) }] };
    } catch (error) {
      throw error instanceof UserError ? new McpError(NO_SUCH_RESOURCE, error.message) : error;
    }
  });
}

export function createServer(options: ServerOptions): Server {
  const { cwd, project, version } = options;
  const isOpen = !mayServeGuests(options);
  const server = new Server(
    { name: MCP_SERVER_NAME, version },
    isOpen
      ? { instructions: AGENT_INSTRUCTIONS, capabilities: { tools: {}, resources: {} } }
      : { capabilities: { tools: {} } },
  );
  const clientFolder = watchClientFolder(server, cwd);
  const identify = async () => ({
    cwd: project ?? (await clientFolder()),
    host: askingHost(server, options),
  });
  offerTools(server, options, identify);
  if (isOpen) offerResources(server, options, identify);
  return server;
}
