// What two copies of a frame are compared by, on a machine or on the server.

import { TOMBSTONE_REASONS, type TombstoneReason } from '@hive-mind/core';
import { isFrameId, type MemoryRecord, shortHash } from '@hive-mind/shim-core/internal';
import type { LocalCopy } from './local/copies.js';
import { isMachineName } from './machine.js';

/** `withdrawn`: taken off the server, and left on the machines that have it. */
export type Removal = TombstoneReason | 'withdrawn';

export interface Entry {
  id: string;
  /** Where the frame came from or, once it is withdrawn, who withdrew it. */
  machine: string;
  /** When it last changed, or was removed. */
  version: number;
  pinned: boolean;
  pinnedAt: number;
  /** A removed frame has neither. */
  project?: string;
  digest?: string;
  removed?: Removal;
}

const MAX_PROJECT_BYTES = 1024;
/** The end of the year 9999. A stamp must have room to go up. */
const MAX_TIME = 253_402_300_800_000;

const isTime = (value: unknown): value is number =>
  Number.isInteger(value) && Math.abs(Number(value)) < MAX_TIME;
const isProject = (value: unknown): value is string =>
  typeof value === 'string' &&
  /^[^\p{Cc}\p{Cs}]+$/u.test(value) &&
  Buffer.byteLength(value) <= MAX_PROJECT_BYTES;

/** Nothing for a row that no hive-mind wrote. */
export function checkedEntry(row: Partial<Record<keyof Entry, unknown>>): Entry | undefined {
  const { id, machine, version, pinned, pinnedAt, project, digest } = row;
  if (!isFrameId(id) || !isMachineName(machine) || !isTime(version) || !isTime(pinnedAt)) return undefined;
  const entry = { id, machine, version, pinned: pinned === true, pinnedAt };
  if (!row.removed)
    return isProject(project) && isFrameId(digest) ? { ...entry, project, digest } : undefined;
  const removed = [...TOMBSTONE_REASONS, 'withdrawn' as const].find((reason) => reason === row.removed);
  return removed && { ...entry, removed };
}

const digestOf = ({ content, importance, created_at, files = [], commands = [] }: MemoryRecord) =>
  shortHash(content, importance, created_at, ...files, ...commands);

/** What `here` has under an id. */
export function localEntry(
  id: string,
  { frame, tombstone }: LocalCopy = {},
  here: string,
): Entry | undefined {
  if (tombstone)
    return {
      id,
      machine: here,
      version: tombstone.at,
      pinned: false,
      pinnedAt: 0,
      removed: tombstone.reason,
    };
  if (!frame) return undefined;
  const { record, version, pinned, pinnedAt } = frame;
  const machine = isMachineName(record.machine) ? record.machine : here;
  return { id, machine, version, pinned, pinnedAt, project: record.project, digest: digestOf(record) };
}
