import { type DataFolder, StoreError } from '@hive-mind/core';
import type { Feature } from '@hive-mind/kit';
import type { Caller, Tool, ToolContext } from '@hive-mind/kit/tools';
import {
  asRecord,
  asString,
  describeError,
  isRecord,
  type JsonObject,
  PrivateWords,
  recentPrivateHashes,
  whatIsLeftOut,
} from '@hive-mind/shim-core/internal';
import * as z from 'zod/mini';
import en from 'zod/v4/locales/en.js';
import { clearAwareness, getAwareness, setAwareness } from './awareness-tools.js';
import { hookRequest, saveFrame } from './bridge-tools.js';
import { cleanupFrames } from './cleanup-frames.js';
import { getIdentity, IDENTITY_FIELDS, setIdentity } from './identity-tools.js';
import { forgetMemory, readMemory, recallMemory } from './memory-tools.js';
import { saveMemory } from './save-memory.js';
import { withContext } from './with-context.js';
import { createWorkspaceTool, listWorkspaces } from './workspace-tools.js';

const MEMORY_TOOLS: Record<string, Tool> = {
  save_memory: saveMemory,
  recall_memory: recallMemory,
  read_memory: readMemory,
  forget_memory: forgetMemory,
  get_identity: getIdentity,
  set_identity: setIdentity,
  get_awareness: getAwareness,
  set_awareness: setAwareness,
  clear_awareness: clearAwareness,
  list_workspaces: listWorkspaces,
  create_workspace: createWorkspaceTool,
  cleanup_frames: cleanupFrames,

  save_frame: saveFrame,
  hook_request: hookRequest,
};

export interface ToolFolder extends DataFolder {
  features: readonly Feature[];
}

/** Memory's own tools and every feature's, by name. */
export async function toolsOf(features: readonly Feature[]): Promise<Record<string, Tool>> {
  return Object.assign(
    {},
    MEMORY_TOOLS,
    ...(await Promise.all(features.map((feature) => feature.loadTools?.()))),
  );
}

export type Envelope =
  | {
      ok: true;
      tool: string;
      content: [{ type: 'text'; text: string }];
      isError: boolean;
      retryable?: true;
      /** The failure in words that quote no conversation, for a log. */
      cause?: string;
    }
  | { ok: false; tool: string; error: string };

/** The arguments whose words a tool that writes will keep. */
const KEPT = [
  'content',
  'text',
  'details',
  'name',
  'properties',
  'relation_type',
  'files',
  ...IDENTITY_FIELDS,
];

function masked(value: unknown, hidden: PrivateWords): unknown {
  if (Array.isArray(value)) return value.map((each) => masked(each, hidden));
  if (isRecord(value))
    return Object.fromEntries(
      Object.entries(value).map((entry) => entry.map((each) => masked(each, hidden))),
    );
  const text = hidden.maskRaw(String(value));
  return text === String(value) ? value : text;
}

/** An agent may repeat what the user told it in private. Whatever private tags keep out is named in the result. */
async function runTool(tool: Tool, args: JsonObject, context: ToolContext): Promise<unknown> {
  const kept = KEPT.filter((name) => args[name] !== undefined);
  if (kept.length === 0 || tool.annotations?.readOnlyHint) return tool.run(args, context);
  const hidden = new PrivateWords(recentPrivateHashes(context.dataDir, context.project));
  const changes = kept
    .filter((name) => !tool.unmasked?.includes(name))
    .map((name) => [name, masked(args[name], hidden)]);
  const result = await tool.run({ ...args, ...Object.fromEntries(changes) }, context);
  const left_out = kept.map((name) => whatIsLeftOut(asString(args[name]) ?? '')).find(Boolean);
  return left_out && isRecord(result) ? { ...result, left_out } : result;
}

/** Never throws: a failure is reported in the envelope. */
export async function callTool(
  folder: ToolFolder,
  caller: Caller,
  name: string,
  args: unknown,
): Promise<Envelope> {
  const tools = await toolsOf(folder.features);
  const tool = Object.hasOwn(tools, name) ? tools[name] : undefined;
  if (!tool)
    return {
      ok: false,
      tool: name,
      error: `There is no such tool. There are: ${Object.keys(tools).join(', ')}.`,
    };
  const answer = (text: string, isError: boolean) =>
    ({ ok: true, tool: name, content: [{ type: 'text', text }], isError }) satisfies Envelope;

  const parsed = tool.input.safeParse(args, { error: en().localeError });
  if (!parsed.success) return answer(z.prettifyError(parsed.error), true);

  try {
    const result = await withContext(
      folder,
      caller,
      (context) => runTool(tool, asRecord(parsed.data), context),
      {
        writes: !tool.annotations?.readOnlyHint,
      },
    );
    return answer(typeof result === 'string' ? result : JSON.stringify(result), false);
  } catch (error) {
    const isBusy = error instanceof StoreError && error.problem === 'busy';
    return {
      ...answer(error instanceof Error ? error.message : String(error), true),
      retryable: isBusy || undefined,
      cause: describeError(error),
    };
  }
}
