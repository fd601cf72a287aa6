import type { Host } from '@hive-mind/installer';
import { count } from '@hive-mind/kit';
import { type Env, parseObject, readIfExists } from '@hive-mind/shim-core/internal';

/** Whoever puts off the import should know that the host will not wait. */
export function historyLimitLines(host: Host, env: Env): string[] {
  if (host.kind === 'mcp' || host.kind === 'plugin' || !host.historyLimit) return [];
  const { days: usual, setting } = host.historyLimit;
  const path = host.configPath(env);
  const chosen = parseObject(readIfExists(path)?.trim() ?? '')?.[setting];
  const days = typeof chosen === 'number' ? chosen : usual;
  const fate =
    days > 0 ? `deletes its transcripts after ${count(days, 'day')}` : 'is set to keep no transcripts';
  return [
    `\n${host.name} ${fate} ("${setting}" in ${path}). What is in memory stays, but a deleted transcript cannot be imported.`,
  ];
}
