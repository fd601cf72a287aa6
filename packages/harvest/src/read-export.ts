import { createReadStream } from 'node:fs';
import { provenanceOf, TOMBSTONE_REASONS } from '@hive-mind/core';
import {
  asString,
  assertHookFrame,
  frameOfRecord,
  InvalidFrameError,
  type JsonObject,
  type MemoryRecord,
  sealFrame,
} from '@hive-mind/shim-core/internal';
import type { Find, Listener } from './find.js';
import { recordsOf } from './input-lines.js';

const REQUIRED_FIELDS = [
  'id',
  'content',
  'role',
  'host',
  'session_id',
  'project',
  'importance',
  'created_at',
];

/** Reads what `export` wrote. */
export async function* readExport(path: string, { onProblem }: Listener): AsyncGenerator<Find> {
  for await (const line of recordsOf({ name: path, chunks: () => createReadStream(path) })) {
    try {
      if (line.kind === 'problem') onProblem(line.message);
      else yield line.record.tombstone ? tombstoneIn(line.record) : frameIn(line.record);
    } catch (error) {
      if (!(error instanceof InvalidFrameError && line.kind === 'record')) throw error;
      onProblem(`${line.where}: ${error.message}.`);
    }
  }
}

function frameIn(line: JsonObject): Find {
  const missing = REQUIRED_FIELDS.filter((field) => typeof line[field] !== 'string');
  if (missing.length > 0) throw new InvalidFrameError(`the line lacks ${missing.join(', ')}`);
  // Other tools write null for what is absent.
  const present = Object.fromEntries(Object.entries(line).filter(([, value]) => value !== null));
  const frame = frameOfRecord(present as unknown as MemoryRecord);
  assertHookFrame(frame);
  // The line names its project. Its folder is another machine's, and must not decide.
  if (!frame.metadata.project_root) frame.metadata.cwd = '';
  return {
    kind: 'restored',
    frame: sealFrame(frame, provenanceOf(frame, 'import')),
    pinned: line.pinned === true,
  };
}

function tombstoneIn(line: JsonObject): Find {
  return {
    kind: 'tombstone',
    tombstone: String(line.tombstone),
    reason: TOMBSTONE_REASONS.find((reason) => reason === line.reason) ?? 'forgotten',
    at: Number.isNaN(Date.parse(String(line.at))) ? undefined : String(line.at),
    fingerprint: asString(line.fingerprint),
  };
}
