import type { Feature } from '@hive-mind/kit';
import { addLearnCommands } from './commands/index.js';
import { removeLearnFiles } from './files.js';
import { checkLearning } from './health.js';
import { rewind } from './jobs/leases.js';
import { canAsk, type LearningHost } from './run/learner.js';
import { LEARN_SETTINGS } from './settings.js';
import { backgroundLearning } from './wake.js';

/** Its facts are frames, which core erases with their sources. Its own table and files hold no text. */
export const learnFeature = (hosts: readonly LearningHost[]): Feature => ({
  ...backgroundLearning,
  settings: LEARN_SETTINGS,
  scrub(memory, _, learned) {
    // What went only because it may have drawn on a forgotten turn can be learned again without it.
    const lost = learned.filter(({ kind }) => kind === 'fact');
    if (lost.length > 0) for (const store of memory.existing()) rewind(store, lost);
    return [];
  },
  purge: removeLearnFiles,
  check: (health, memory) => checkLearning(health, memory, (name) => canAsk(hosts, name)),
  addCommands: (program, features) => addLearnCommands(program, features, hosts),
  loadTools: async () => (await import('./tools.js')).LEARN_TOOLS,
});
