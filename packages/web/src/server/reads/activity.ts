import type { Memory } from '@hive-mind/core';
import { localDay } from '@hive-mind/shim-core/internal';

export interface DayOfTurns {
  /** In the user's time zone. */
  day: string;
  /** By host. */
  turns: Record<string, number>;
}

/** The prompts of each of the last days, oldest first. */
export function turnsPerDay(memory: Memory, days: number): DayOfTurns[] {
  const now = new Date();
  const midnight = (index: number) =>
    new Date(now.getFullYear(), now.getMonth(), now.getDate() - days + 1 + index);
  const rows = memory.existing().flatMap((store) =>
    store.all<{ day: string; host: string; prompts: number }>(
      `SELECT date(f.created_at / 1000, 'unixepoch', 'localtime') AS day, s.host, count(*) AS prompts
       FROM sessions s CROSS JOIN frames f ON f.session = s.no
       WHERE s.last_at >= ?1 AND f.created_at >= ?1 AND f.kind = 'prompt' GROUP BY day, s.host`,
      midnight(0).getTime(),
    ),
  );
  return Array.from({ length: days }, (_, index) => {
    const day = localDay(midnight(index).getTime());
    const turns = new Map<string, number>();
    for (const { host, prompts } of rows.filter((row) => row.day === day))
      turns.set(host, (turns.get(host) ?? 0) + prompts);
    return { day, turns: Object.fromEntries(turns) };
  });
}

/** Every host and source that a frame came from. */
export function hostsOnRecord(memory: Memory): string[] {
  const query =
    'SELECT DISTINCT host FROM sessions s WHERE EXISTS (SELECT 1 FROM frames WHERE session = s.no)';
  const rows = memory.existing().flatMap((store) => store.all<{ host: string }>(query));
  return [...new Set(rows.map(({ host }) => host))].sort();
}
