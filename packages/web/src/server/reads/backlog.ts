import { join } from 'node:path';
import { spoolDir, waitingFiles } from '@hive-mind/core';
import { asRecord, parseObject, readIfExists } from '@hive-mind/shim-core/internal';

/** A spool can grow for months while its store is broken. */
const MAX_COUNTED_FILES = 2000;

/** The host of each message that waits in the spool. */
export function hostsWaiting(dataDir: string): unknown[] {
  return waitingFiles(dataDir)
    .slice(0, MAX_COUNTED_FILES)
    .filter((name) => name.endsWith('.json'))
    .map((name) => asRecord(parseObject(readIfExists(join(spoolDir(dataDir), name)) ?? '')?.frame).source);
}
