// A memory file outlives the transcripts that show what must stay out of it, so that much of them is kept, by host.
import type { Memory } from '@hive-mind/core';

/** The hashes of private words that a file has held, or the ids of withheld sessions that one has named. */
type List = 'private-words' | 'withheld-sessions';

export function keptOut(memory: Memory, list: List): Record<string, string[]> {
  const [store] = memory.existing([memory.globalPath]);
  return JSON.parse(store?.value<string>('SELECT value FROM meta WHERE key = ?', list) ?? '{}');
}

export function keepOut(memory: Memory, list: List, host: string, entries: string[]): void {
  if (entries.length === 0) return;
  const store = memory.writable(memory.globalPath);
  store.transaction(() => {
    const kept = keptOut(memory, list);
    kept[host] = [...new Set([...(kept[host] ?? []), ...entries])];
    store.run('INSERT OR REPLACE INTO meta VALUES (?, ?)', list, JSON.stringify(kept));
  });
}
