import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { callCliTool, defaultCliPath } from './cli-call.js';
import { expandHome, resolveDataDir } from './data-dir.js';
import type { EngineBridge, EngineReply } from './engine-protocol.js';
import { sealShimFrame } from './frame-encoder.js';
import { assertHookFrame, type HookFrame } from './hook-frame.js';
import { asArray, asRecord } from './json.js';
import { frameOfRecord, type MemoryRecord } from './memory-record.js';
import { projectStorePath } from './project.js';
import { withRetry } from './retry-bridge.js';

export interface CliBridge extends EngineBridge {
  /** `success` is false when the user's settings, or an earlier forget, keep the frame out. */
  saveMemory(frame: HookFrame): Promise<{ id: string; success: boolean }>;
  recallMemory(query: string, opts?: { limit?: number }): Promise<HookFrame[]>;
  /** Takes a `.mind` file or a project's folder. It affects this bridge only. */
  switchWorkspace(path: string): Promise<{ active: string }>;
  /** `scope` limits it to one session. */
  compactMemory(scope?: string): Promise<{ merged: number }>;
}

export interface CliBridgeOptions {
  cli_path?: string;
  /** For each attempt. */
  timeout_ms?: number;
  max_retries?: number;
  data_dir?: string;
  /** The project that recall reads. Defaults to the working folder. */
  cwd?: string;
  /** The host that recalls. A project limited to named hosts answers no other. */
  host?: string;
}

const DEFAULT_TIMEOUT_MS = 5000;

export function createCliBridge(opts: CliBridgeOptions = {}): CliBridge {
  const dataDir = opts.data_dir ?? resolveDataDir();
  const target = {
    cliPath: opts.cli_path ?? (process.env.HIVE_MIND_CLI || defaultCliPath(dataDir)),
    dataDir,
    timeoutMs: opts.timeout_ms ?? DEFAULT_TIMEOUT_MS,
  };
  let workspace: { cwd?: string; store?: string } = { cwd: opts.cwd };

  function call(tool: string, args: object): Promise<unknown> {
    const caller = { ...workspace, host: opts.host };
    return withRetry(() => callCliTool(target, tool, { ...args, caller }), { maxRetries: opts.max_retries });
  }

  return {
    async saveMemory(frame) {
      assertHookFrame(frame);
      // Sealed before the first attempt, so every retry carries the same id.
      const sealed = sealShimFrame(frame);
      const { id, saved } = asRecord(await call('save_frame', { frame: sealed }));
      return { id: String(id ?? sealed.id), success: saved !== false };
    },

    async recallMemory(query, { limit } = {}) {
      const hits = await call('recall_memory', { query, limit, scope: 'current' });
      return (asArray(hits) as MemoryRecord[]).map(frameOfRecord);
    },

    async switchWorkspace(path) {
      const active = resolve(expandHome(path));
      if (active.endsWith('.mind')) {
        const root = dirname(dirname(active));
        workspace = { store: active, cwd: projectStorePath(root) === active ? root : opts.cwd };
      } else if (statSync(active, { throwIfNoEntry: false })?.isDirectory()) {
        workspace = { cwd: active };
      } else {
        throw new Error(`${active} is neither a .mind file nor a folder`);
      }
      return { active };
    },

    async compactMemory(scope) {
      const result = asRecord(await call('cleanup_frames', { mode: 'compact', session: scope }));
      return { merged: Number(result.temporary_pruned ?? 0) };
    },

    call: async (asked) => asRecord(await call('hook_request', asked)) as EngineReply,
  };
}
