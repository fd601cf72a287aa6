import { type Injection, type MemoryRequest, PERSONAL } from '@hive-mind/shim-core/internal';
import { newcomer, readerOf } from './context/audience.js';
import { brief } from './context/briefing.js';
import { surveyInPassing } from './ground/survey.js';
import { drain } from './ingest/drain.js';
import type { DataFolder } from './memory.js';
import { openMemory } from './open-memory.js';
import { servePrompt } from './prompt-engine.js';
import { lossOf } from './store/loss.js';
import { endSession } from './store/sessions.js';
import type { Store } from './store/store.js';
import { StoreError } from './store/store-error.js';
import { compact, expire, pruneSessionFiles, removeLapsed } from './upkeep/compact.js';
import { announceWrite } from './upkeep/features.js';

/** The clock is checked between small steps. */
const HOOK_BUDGET_MS = 400;

/** Everything that a hook asks of the store. */
export function serve(
  folder: DataFolder,
  request: MemoryRequest,
  onFault?: (fault: string) => void,
): Injection | undefined {
  const { dataDir } = folder;
  if (request.op === 'recall') return servePrompt(dataDir, request);
  const deadline = Date.now() + HOOK_BUDGET_MS;
  // Only a briefing and a survey read. The other requests stand nowhere.
  const survey = request.op === 'drain' ? request.survey : undefined;
  const audience = request.op === 'brief' ? request.audience : { ...newcomer({ key: PERSONAL }), ...survey };
  const memory = openMemory(folder, readerOf(audience));
  const reportLoss = (store: Store) => {
    const loss = lossOf(store);
    if (loss) onFault?.(loss);
  };
  try {
    switch (request.op) {
      case 'brief':
        unlessBusy(() => {
          drain(memory, deadline);
          expire(memory, deadline);
          removeLapsed(memory);
        });
        surveyInPassing(memory, audience.project);
        return brief(memory, request.audience, request.maxBytes);
      case 'drain':
        unlessBusy(() => {
          drain(memory, deadline);
          if (request.ended) for (const store of memory.existing()) endSession(store, request.ended);
        });
        if (survey) surveyInPassing(memory, survey.project);
        return undefined;
      case 'compact':
        unlessBusy(() => {
          drain(memory, deadline);
          compact(memory, { deadline, resume: true });
          expire(memory, deadline);
        });
        pruneSessionFiles(dataDir);
        return undefined;
      default:
        return undefined;
    }
  } finally {
    for (const store of memory.opened) unlessBusy(() => reportLoss(store));
    memory.close();
    announceWrite(memory);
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
