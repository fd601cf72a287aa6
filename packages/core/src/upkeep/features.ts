// What is asked of every feature in turn.

import { type MemoryRecord, SETTINGS, type Setting } from '@hive-mind/shim-core/internal';
import type { Selection } from '../feature.js';
import type { Memory, Upkeep } from '../memory.js';

/** Every setting that the product knows, by name. */
export const settingsOf = (features: readonly Upkeep[]): Record<string, Setting<unknown>> =>
  Object.assign({}, SETTINGS, ...features.map(({ settings }) => settings));

export const scrubFeatures = (
  memory: Memory,
  selection: Selection = {},
  learned: MemoryRecord[] = [],
): string[] => memory.features.flatMap((feature) => feature.scrub?.(memory, selection, learned) ?? []);

export function announceWrite(memory: Memory): void {
  for (const feature of memory.features) feature.afterWrite?.(memory);
}

export function releaseStore(memory: Memory, path: string): string[] {
  const kept = memory.features.flatMap(
    (feature) => feature.releaseStore?.(path, () => memory.existing([path])[0]) ?? [],
  );
  memory.close();
  return kept;
}
