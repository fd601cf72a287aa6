import { type Health, isoTime, type Memory } from '@hive-mind/core';

/** Notes the newest of a host's transcripts that a harvest has read, so that `status` does not call it missed. */
export function recordHarvest(memory: Memory, host: string, modifiedAt: number): void {
  memory
    .writable(memory.globalPath)
    .run(
      'INSERT INTO meta VALUES (?, ?) ON CONFLICT DO UPDATE SET value = max(value, excluded.value)',
      `harvested:${host}`,
      modifiedAt,
    );
}

export function addHarvestTimes({ hosts }: Health, memory?: Memory): void {
  const [store] = memory?.existing([memory.globalPath]) ?? [];
  for (const entry of hosts) {
    const at = store?.value<number>('SELECT value FROM meta WHERE key = ?', `harvested:${entry.host}`);
    if (at) entry.harvested_up_to = isoTime(Math.ceil(at));
  }
}

export interface SourceHistory {
  /** ISO 8601. */
  lastAt?: string;
  /** Over all its harvests. */
  added: number;
  /** In the last one. */
  found: number;
}

export function sourceHistory(memory: Memory, source: string): SourceHistory {
  const [store] = memory.existing([memory.globalPath]);
  const json = store?.value<string>('SELECT value FROM meta WHERE key = ?', `imported:${source}`);
  return json ? JSON.parse(json) : { added: 0, found: 0 };
}

export function recordImport(memory: Memory, source: string, { added, found }: SourceHistory): void {
  const store = memory.writable(memory.globalPath);
  store.transaction(() => {
    const before = sourceHistory(memory, source);
    const history = { lastAt: new Date().toISOString(), added: before.added + added, found };
    store.run('INSERT OR REPLACE INTO meta VALUES (?, ?)', `imported:${source}`, JSON.stringify(history));
  });
}
