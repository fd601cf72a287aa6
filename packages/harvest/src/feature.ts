import type { Feature } from '@hive-mind/kit';
import { addHarvestCommands } from './commands.js';
import { addHarvestTimes } from './marks.js';

/** All that it imports becomes frames, so it has nothing of its own to scrub or purge. */
export const harvestFeature: Feature = {
  name: 'harvest',
  check: addHarvestTimes,
  addCommands: addHarvestCommands,
  loadTools: async () => (await import('./tools.js')).HARVEST_TOOLS,
};
