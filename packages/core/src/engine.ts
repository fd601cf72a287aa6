import type { EngineReply, EngineRequest } from '@hive-mind/shim-core/internal';
import { brief } from './context/briefing.js';
import { drain } from './ingest/drain.js';
import { Memory } from './memory.js';
import { HOOK_BUSY_MS, servePrompt } from './prompt-engine.js';
import { wakeSync } from './replica/wake.js';
import { removeLapsed } from './slotted-notes.js';
import { StoreError } from './store/store-error.js';
import { compact, expire, pruneSessionFiles } from './upkeep/compact.js';

/** The clock is checked between small steps. */
const HOOK_BUDGET_MS = 400;

/** Everything that a hook asks of the store. */
export function serve(dataDir: string, request: EngineRequest): EngineReply {
  if (request.op === 'recall' || request.op === 'none') return servePrompt(dataDir, request);
  const deadline = Date.now() + HOOK_BUDGET_MS;
  const memory = new Memory(dataDir, { busyMs: HOOK_BUSY_MS });
  try {
    switch (request.op) {
      case 'brief':
        unlessBusy(() => {
          drain(memory, deadline);
          expire(memory, deadline);
          removeLapsed(memory);
        });
        return { injection: brief(memory, request.audience, request.maxBytes) };
      case 'drain':
        unlessBusy(() => drain(memory, deadline));
        return {};
      case 'compact':
        unlessBusy(() => {
          drain(memory, deadline);
          compact(memory, { deadline, resume: true });
          expire(memory, deadline);
        });
        pruneSessionFiles(dataDir);
        return {};
    }
  } finally {
    memory.close();
    wakeSync(memory);
  }
}

/** Another writer is no fault. The spool keeps the work for the next hook. */
function unlessBusy(write: () => void): void {
  try {
    write();
  } catch (error) {
    if (!(error instanceof StoreError && error.problem === 'busy')) throw error;
  }
}
