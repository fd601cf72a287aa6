import { UserError } from '@hive-mind/core';
import type { HostProfile } from '@hive-mind/engine';
import type { Caller, Tool } from '@hive-mind/kit/tools';
import { AGENT_INSTRUCTIONS, MCP_SERVER_NAME } from '@hive-mind/shim-core/internal';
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

function offerTools(server: Server, options: ServerOptions, identify: Identify): void {
  const { dataDir, features, tools, hosts, host } = options;
  const { promptTool } = hosts.find(({ id }) => id === host) ?? {};
  const offered = toolsOf(features).then(
    (all) =>
      new Map(Object.entries(all).filter(([, tool]) => !tool.hidden && (tool.core || tools === 'all'))),
  );

  server.setRequestHandler(ListToolsRequestSchema, async () => ({
    tools: [...(await offered)].map(([name, tool]) => listed(name, tool)),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
    const { name, arguments: args = {} } = params;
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
  const { cwd, project, version, host } = options;
  const server = new Server(
    { name: MCP_SERVER_NAME, version },
    { instructions: AGENT_INSTRUCTIONS, capabilities: { tools: {}, resources: {} } },
  );
  const clientFolder = watchClientFolder(server, cwd);
  const identify = async () => ({ cwd: project ?? (await clientFolder()), host });
  offerTools(server, options, identify);
  offerResources(server, options, identify);
  return server;
}
