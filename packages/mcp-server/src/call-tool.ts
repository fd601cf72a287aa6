import { StoreError } from '@hive-mind/core';
import { describeError } from '@hive-mind/shim-core/internal';
import * as z from 'zod/mini';
import en from 'zod/v4/locales/en.js';
import { clearAwareness, getAwareness, setAwareness } from './awareness-tools.js';
import { hookRequest, saveFrame } from './bridge-tools.js';
import { cleanupFrames } from './cleanup-frames.js';
import { GRAPH_TOOLS } from './graph-tools.js';
import { harvestImport, harvestSources, ingestSource } from './harvest-tools.js';
import { getIdentity, setIdentity } from './identity-tools.js';
import { forgetMemory, readMemory, recallMemory } from './memory-tools.js';
import { MESH_TOOLS } from './mesh-tools.js';
import { saveMemory } from './save-memory.js';
import type { Caller, Tool } from './tool.js';
import { WIKI_TOOLS } from './wiki-tools.js';
import { withContext } from './with-context.js';
import { createWorkspace, listWorkspaces } from './workspace-tools.js';

export const TOOLS: Record<string, Tool> = {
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
  create_workspace: createWorkspace,
  cleanup_frames: cleanupFrames,
  harvest_import: harvestImport,
  harvest_sources: harvestSources,
  ingest_source: ingestSource,
  ...GRAPH_TOOLS,
  ...WIKI_TOOLS,
  ...MESH_TOOLS,
  save_frame: saveFrame,
  hook_request: hookRequest,
};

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

/** Never throws: a failure is reported in the envelope. */
export async function callTool(
  dataDir: string,
  caller: Caller,
  name: string,
  args: unknown,
): Promise<Envelope> {
  const tool = Object.hasOwn(TOOLS, name) ? TOOLS[name] : undefined;
  if (!tool)
    return {
      ok: false,
      tool: name,
      error: `There is no such tool. There are: ${Object.keys(TOOLS).join(', ')}.`,
    };
  const answer = (text: string, isError: boolean) =>
    ({ ok: true, tool: name, content: [{ type: 'text', text }], isError }) satisfies Envelope;

  const parsed = tool.input.safeParse(args, { error: en().localeError });
  if (!parsed.success) return answer(z.prettifyError(parsed.error), true);

  try {
    const result = await withContext(dataDir, caller, (context) => tool.run(parsed.data, context), {
      writes: !tool.annotations?.readOnlyHint,
    });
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
