import { rebuildFacts } from '../facts/record.js';
import { drain } from '../ingest/drain.js';
import type { Memory } from '../memory.js';
import { rebuildIndex } from '../search/term-index.js';
import { clearLoss } from '../store/loss.js';
import { compact, expire, pruneSessionFiles } from './compact.js';
import { scrubFeatures } from './features.js';
import { checkIntegrity, type Repaired, repair } from './repair.js';

export interface MaintenanceSteps {
  check?: boolean;
  repair?: boolean;
  compact?: boolean;
  retention?: boolean;
  reindex?: boolean;
}

/** A field is present if its step ran. */
export interface MaintenanceReport {
  ok: boolean;
  damage?: string[];
  repaired?: Repaired[];
  /** Stores that had been found empty or gone, and were begun again. */
  lost?: string[];
  merged?: number;
  expired?: number;
  reindexed?: number;

  /** Files that may still quote a frame which has been removed. */
  unscrubbed?: string[];
}

export function maintain(memory: Memory, steps: MaintenanceSteps): MaintenanceReport {
  const repaired = steps.repair
    ? memory.paths
        .filter((path) => checkIntegrity(memory, path).length > 0)
        .map((path) => repair(memory, path))
    : undefined;
  const damage =
    steps.check || steps.repair ? memory.paths.flatMap((path) => checkIntegrity(memory, path)) : undefined;
  const lost =
    steps.repair && !damage?.length
      ? memory
          .existing()
          .filter(clearLoss)
          .map(({ path }) => path)
      : [];
  // Writing to a damaged store can only make it worse.
  if (damage?.length) return { ok: false, damage, repaired };

  drain(memory);
  const report: MaintenanceReport = { ok: true, damage, repaired, lost: lost.length > 0 ? lost : undefined };
  if (steps.compact) {
    report.merged = compact(memory);
    pruneSessionFiles(memory.dataDir);
  }
  if (steps.retention) report.expired = expire(memory);
  if (steps.reindex) {
    report.reindexed = memory.existing().reduce((sum, store) => sum + rebuildIndex(store), 0);
    for (const store of memory.existing()) rebuildFacts(store);
  }
  const unscrubbed = scrubFeatures(memory);
  if (unscrubbed.length > 0) report.unscrubbed = unscrubbed;
  for (const store of memory.existing()) store.emptyWal();
  return report;
}
