import type { Feature } from '@hive-mind/kit';
import { addWebCommands } from './commands.js';
import { removeConsole, stopConsole } from './stop.js';

export const webFeature: Feature = {
  log: 'web',
  stop: (dataDir) => (stopConsole(dataDir).stopped ? 'Stopped the console.' : undefined),
  purge: removeConsole,
  addCommands: addWebCommands,
};
