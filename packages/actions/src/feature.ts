import { existsSync, rmSync } from 'node:fs';
import { StoreError, type Upkeep } from '@hive-mind/core';
import { dataPath, errorCode } from '@hive-mind/shim-core/internal';
import { listTriggers, whyTriggersIdle } from './armed-rules.js';

/** All that it keeps is the hooks' copy of the triggers, which is written afresh whenever they may have changed. */
export const actionsFeature: Upkeep = {
  afterUse(memory) {
    try {
      listTriggers(memory);
    } catch (error) {
      // `status` reports a store or a folder that cannot be used, and the copy stays as it was.
      if (!(error instanceof StoreError || errorCode(error))) throw error;
    }
  },
  check(health, memory) {
    const idle = memory && existsSync(dataPath(memory.dataDir, 'triggers')) && whyTriggersIdle(memory);
    if (idle) health.warnings.push(idle);
  },
  purge: (dataDir) => rmSync(dataPath(dataDir, 'triggers'), { force: true }),
};
