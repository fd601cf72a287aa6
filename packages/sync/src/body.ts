// The JSON that an entry carries: for a frame what it says, and for a tombstone the hashes that history knows it by.

import { provenanceOf } from '@hive-mind/core';
import {
  asArray,
  assertHookFrame,
  clip,
  frameOfRecord,
  InvalidFrameError,
  isFrameId,
  type Project,
  parseObject,
  sealFrame,
} from '@hive-mind/shim-core/internal';
import type { Entry } from './entry.js';
import type { ArrivingFrame } from './local/admit.js';
import { type FrameCopy, occurrenceOf } from './local/copies.js';

/** Several times the largest frame. */
export const MAX_BODY_BYTES = 2 ** 20;
const BATCH_BYTES = 2 ** 21;
const MAX_NAME_CHARS = 4096;

/** Splits items into runs that are each small enough for one statement. */
export function inBatches<Item>(items: Item[], bytesOf: (item: Item) => number): Item[][] {
  const batches: Item[][] = [];
  let room = -1;
  for (const item of items) {
    if (bytesOf(item) > room) {
      batches.push([]);
      room = BATCH_BYTES;
    }
    batches.at(-1)?.push(item);
    room -= bytesOf(item);
  }
  return batches;
}

/** Folders stay behind, since they mean nothing on another machine. The summary is made again there. */
export function encodeFrameBody(copy: FrameCopy): string {
  const { id, summary, metadata, ...frame } = frameOfRecord(copy.record);
  const { project, project_root, cwd, labels: { machine, ...labels } = {}, ...rest } = metadata;
  const sent = { ...rest, ...(Object.keys(labels).length > 0 && { labels }) };
  return JSON.stringify({ ...frame, metadata: sent, occurrence: occurrenceOf(copy) });
}

/** Sealing covers what was said, but takes the names around it from a host on trust. */
export const printable = (name: string): string =>
  clip(name.toWellFormed().replace(/\p{Cc}/gu, ''), MAX_NAME_CHARS);

/** Checked and redacted as an import is, and filed in `project`. Nothing if it is not a frame. */
export function decodeFrameBody(
  { id, version, machine }: Entry,
  body: string,
  { project, here }: { project: Project; here: string },
): ArrivingFrame | undefined {
  const { occurrence, ...sent } = parseObject(body) ?? {};
  const frame: unknown = { ...sent, id, metadata: { ...Object(sent.metadata), cwd: '' } };
  try {
    assertHookFrame(frame);
  } catch (error) {
    if (error instanceof InvalidFrameError) return undefined;
    throw error;
  }
  const { branch, target_version, labels: { machine: _, mirror_of, ...labels } = {} } = frame.metadata;
  const sealed = sealFrame(
    {
      ...frame,
      scope: printable(frame.scope),
      source: printable(frame.source),
      metadata: {
        ...frame.metadata,
        project: project.key,
        project_root: project.root,
        branch: branch && printable(branch),
        target_version: target_version && printable(target_version),
        // A host is not told what mirrors its own files, but here it does not have them.
        labels: machine === here ? { ...labels, ...(mirror_of && { mirror_of }) } : { ...labels, machine },
      },
    },
    provenanceOf(frame, 'unknown'),
  );
  if (!sealed.content || !sealed.source || Date.parse(frame.metadata.timestamp_iso) > version)
    return undefined;
  return {
    frame: sealed,
    version,
    occurrence: Number.isSafeInteger(occurrence) ? Number(occurrence) : undefined,
  };
}

export const encodeTombstoneBody = (fingerprints: string[]): string | undefined =>
  fingerprints.length > 0 ? JSON.stringify({ fingerprints }) : undefined;

export const decodeTombstoneBody = (body: string): string[] =>
  asArray(parseObject(body)?.fingerprints).filter(isFrameId);
