// What runs have cost, and how the last one ended.
import { rmSync } from 'node:fs';
import {
  appendPrivateLine,
  localDay,
  parseObject,
  readIfExists,
  writePrivateFile,
} from '@hive-mind/shim-core/internal';
import { learnPath } from '../files.js';

/** `tokens` is negative where it corrects an estimate. */
export function noteSpending(dataDir: string, tokens: number, at = Date.now()): void {
  appendPrivateLine(learnPath(dataDir, 'spent'), { at, tokens });
}

export function spent(dataDir: string): { tokens: number; tokens_today: number } {
  const today = localDay(Date.now());
  const sums = { tokens: 0, tokens_today: 0 };
  for (const line of readIfExists(learnPath(dataDir, 'spent'))?.split('\n') ?? []) {
    const { at, tokens } = parseObject(line) ?? {};
    if (typeof at !== 'number' || typeof tokens !== 'number') continue;
    sums.tokens += tokens;
    if (localDay(at) === today) sums.tokens_today += tokens;
  }
  return sums;
}

/** Why the last run stopped early, if it did. */
export const lastStop = (dataDir: string) =>
  parseObject(readIfExists(learnPath(dataDir, 'stopped')) ?? '') as
    | { at: string; reason: string }
    | undefined;

export function noteStop(dataDir: string, reason: string | undefined): void {
  const path = learnPath(dataDir, 'stopped');
  if (reason) writePrivateFile(path, JSON.stringify({ at: new Date(), reason }));
  else rmSync(path, { force: true });
}
