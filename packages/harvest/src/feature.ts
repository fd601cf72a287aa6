import type { Feature } from '@hive-mind/kit';
import { addHarvestCommands } from './commands.js';
import type { Histories } from './history-source.js';
import { addHarvestTimes } from './marks.js';

/** All that it imports becomes frames, so it has nothing of its own to scrub or purge. */
export const harvestFeature = (histories: Histories): Feature => ({
  check: addHarvestTimes,
  addCommands: (program, features) => addHarvestCommands(program, features, histories),
  loadTools: async () => (await import('./tools.js')).harvestTools(histories),
});
