import { type Upkeep, wakeInBackground } from '@hive-mind/core';
import { learnPath } from './files.js';

/** The part of this feature that a hook carries. */
export const backgroundLearning: Upkeep = {
  afterWrite({ dataDir, settings }) {
    if (!settings.learn_after_session) return;
    wakeInBackground(dataDir, {
      args: ['learn', 'background'],
      due: learnPath(dataDir, 'due'),
      lock: learnPath(dataDir, 'backgroundLock'),
    });
  },
};
