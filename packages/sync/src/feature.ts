import { type DataFolder, StoreError, UserError } from '@hive-mind/core';
import type { Feature } from '@hive-mind/kit';
import { addSyncCommands } from './commands/index.js';
import { unsentForgotten } from './setup.js';
import { readState, removeSyncFiles } from './state.js';
import { backgroundSync } from './wake.js';

/** A purge deletes the only record of what the sync server is still to erase. */
async function requireForgetsSent(folder: DataFolder): Promise<void> {
  const unsent = await unsentForgotten(folder).catch((error) =>
    // A store that cannot be read has nothing to send, and must not stand in the way of its own deletion.
    error instanceof StoreError && error.problem !== 'busy' ? 0 : Promise.reject(error),
  );
  if (unsent === 0) return;
  throw new UserError(
    `Nothing was changed. The sync server and your other machines still have ${unsent === 1 ? 'a memory' : `${unsent} memories`} that you forgot here, and after a purge nothing could tell them. Run \`hive-mind sync\` or \`hive-mind sync off\` first.`,
  );
}

/** It has nothing to scrub: its log holds only ids, and a forgotten frame's tombstone takes the text off the server. */
export const syncFeature: Feature = {
  ...backgroundSync,
  beforePurge: requireForgetsSent,
  purge: removeSyncFiles,
  check({ data_dir, warnings }) {
    const { failing_since, error } = readState(data_dir, 'lastRun') ?? {};
    if (error) warnings.push(`Sync has been failing since ${failing_since}: ${error}`);
  },
  addCommands: addSyncCommands,
};
