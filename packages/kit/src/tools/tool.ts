import type { DataFolder, Memory } from '@hive-mind/core';
import type { Project } from '@hive-mind/shim-core/internal';
import * as z from 'zod/mini';

/** Who is calling. It comes from the transport, never from an agent's arguments. */
export interface Caller {
  cwd: string;
  host?: string;
  /** A `.mind` file to use in place of the project's usual store. */
  store?: string;
  /** A program, not a model, so it gets frames whole. */
  isShim?: boolean;
}

export interface ToolContext extends DataFolder {
  caller: Caller;
  project: Project;
  /** Opened, and caught up with the spool, on first use. It is closed when the call ends. */
  memory(): Memory;
}

/** Hosts decide from these whether to ask the user first. Those left out are false. */
export interface Annotations {
  readOnlyHint?: boolean;
  /** It may erase or overwrite something. */
  destructiveHint?: boolean;
  idempotentHint?: boolean;
  /** It may reach beyond this machine. */
  openWorldHint?: boolean;
}

export interface Tool<Input extends z.ZodMiniType = z.ZodMiniType> {
  title: string;
  description: string;
  annotations: Annotations;
  /** Offered by `mcp start --tools core` too. */
  core?: boolean;
  /** For shims: `mcp call` runs it, and the server neither lists nor runs it. */
  hidden?: boolean;
  /** Arguments that may be a path or JSON, which a mask would break. The tool keeps private words out of them itself. */
  unmasked?: string[];
  input: Input;
  /** May be async. A string is sent as plain text, anything else as JSON. A `UserError` refuses the call. */
  run(args: z.output<Input>, context: ToolContext): unknown;
}

export const defineTool = <Input extends z.ZodMiniType>(tool: Tool<Input>): Tool<Input> => tool;

/** An argument with a line that tells the model what it is for. */
export const described = <Schema extends z.ZodMiniType>(schema: Schema, description: string): Schema =>
  schema.check(z.describe(description));

export const integer = (min: number, max: number) => z.int().check(z.gte(min), z.lte(max));
export const shortText = (maxChars: number) => z.string().check(z.maxLength(maxChars));

export const workspaceArgument = described(
  z.optional(z.string()),
  'Leave it out for this project. "personal" is for what holds in every project.',
);

/** The host that a caller's frames are credited to. */
export const sourceOf = ({ host }: Caller): string => host ?? 'mcp';
