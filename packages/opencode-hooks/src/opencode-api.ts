// The part of OpenCode's plugin API that we use.
import type { JsonObject } from '@hive-mind/shim-core/internal';

type Call = (request: { path: { id: string } }) => Promise<{ data?: unknown }>;

export interface PluginInput {
  directory: string;
  client: {
    session: { get: Call; messages: Call };
    tui?: { showToast(request: { body: { message: string; variant: 'warning' } }): Promise<unknown> };
  };
}

export interface ChatMessage {
  message: { id: string };
  parts: JsonObject[];
}

export interface BusEvent {
  type: string;
  properties: JsonObject;
}

export interface ToolCall {
  tool: string;
  sessionID: string;
  callID: string;
  /** Only after the call. */
  args?: unknown;
}

export interface ToolResult {
  output: string;
  metadata?: { exit?: number | null };
}

export interface Hooks {
  'chat.message'(input: { sessionID: string }, output: ChatMessage): Promise<void>;
  'tool.execute.before'(input: ToolCall, output: { args: unknown }): Promise<void>;
  'tool.execute.after'(input: ToolCall, output: ToolResult): Promise<void>;
  event(input: { event: BusEvent }): Promise<void>;
  dispose(): Promise<void>;
}

export interface Plugin {
  id: string;
  server(input: PluginInput): Promise<Hooks>;
}
