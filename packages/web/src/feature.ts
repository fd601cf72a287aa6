import type { Feature } from '@hive-mind/kit';
import { addWebCommands } from './commands.js';
import { removeConsole, stopAndSay } from './stop.js';

export const webFeature: Feature = {
  log: 'web',
  stop: stopAndSay,
  purge: removeConsole,
  addCommands: addWebCommands,
};
