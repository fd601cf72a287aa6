import { statSync } from 'node:fs';
import {
  CHECKING_SUFFIX,
  DAY_MS,
  dataPath,
  type JsonObject,
  LOG_LEVELS,
  listDir,
  parseObject,
  readIfExists,
  UNCHECKED,
} from '@hive-mind/shim-core/internal';
import type { HookActivity, HookTime, RecentError } from './health-report.js';
import { isoTime } from './listings.js';

/** The launcher leaves `logs/<host>.no-node` when it finds no Node, and a hook that runs later outdates it. */
export const NO_NODE_SUFFIX = '.no-node';

const MAX_ERRORS = 5;
const LATE_MS = 2500;
/** The diagnosis tries the stores, the settings and the disk itself, so it knows whether such an error still holds. */
const CHECKED_AFRESH = /\.mind\b|config\.json|\bE(?:ACCES|ROFS|NOSPC|DQUOT)\b/;

function hookTimes(lines: JsonObject[]): HookTime[] {
  const timed = lines.filter(({ event, ms }) => typeof event === 'string' && typeof ms === 'number');
  return [...new Set(timed.map(({ event }) => String(event)))].sort().map((event) => {
    const times = timed
      .flatMap((line) => (line.event === event ? Number(line.ms) : []))
      .sort((a, b) => a - b);
    const quantile = (share: number) => times[Math.floor(share * times.length)] ?? 0;
    return { event, runs: times.length, median_ms: quantile(0.5), p95_ms: quantile(0.95) };
  });
}

export function hookActivity(dataDir: string, shim: string): HookActivity {
  const lines = listDir(dataPath(dataDir, 'logs'))
    .filter((name) => name.startsWith(`${shim}.`) && name.endsWith('.log'))
    .slice(-2)
    .flatMap((name) => readIfExists(dataPath(dataDir, 'logs', name))?.split('\n') ?? [])
    .map((line) => parseObject(line) ?? {})
    .filter(({ time }) => typeof time === 'number');

  const errors = new Map<string, RecentError>();
  for (const { level, time, msg } of lines) {
    if (Number(level) < LOG_LEVELS.error || Number(time) < Date.now() - DAY_MS) continue;
    const [message, at] = [String(msg), isoTime(Number(time))];
    const { count, since } = errors.get(message) ?? { count: 0, since: at };
    errors.set(message, { message, count: count + 1, since, last_at: at });
  }

  // One that is still at work has had no time to be late.
  const late = listDir(dataPath(dataDir, 'logs'))
    .filter((name) => name.startsWith(`${shim}.`) && name.endsWith(CHECKING_SUFFIX))
    .map((name) => statSync(dataPath(dataDir, 'logs', name), { throwIfNoEntry: false })?.mtimeMs ?? 0)
    .filter((time) => time > Date.now() - DAY_MS && time < Date.now() - LATE_MS)
    .sort((a, b) => a - b);
  const message = `${UNCHECKED}: the hook did not finish in time`;
  if (late[0])
    errors.set(message, {
      message,
      count: late.length,
      since: isoTime(late[0]),
      last_at: isoTime(late.at(-1) ?? 0),
    });

  const last = lines.at(-1);
  const lastRun = Number(last?.time ?? 0);
  const hasFailed =
    Number(last?.level) >= LOG_LEVELS.error &&
    !CHECKED_AFRESH.test(String(last?.msg)) &&
    lastRun > Date.now() - DAY_MS;
  const noNode =
    statSync(dataPath(dataDir, 'logs', shim + NO_NODE_SUFFIX), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return {
    last_run: lastRun ? isoTime(lastRun) : undefined,
    errors: [...errors.values()].sort((a, b) => b.last_at.localeCompare(a.last_at)).slice(0, MAX_ERRORS),
    no_node_since: noNode > lastRun ? isoTime(noNode) : undefined,
    failing: hasFailed ? String(last?.msg) : undefined,
    hook_times: hookTimes(lines),
  };
}
