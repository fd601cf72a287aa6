import type { Feature } from '@hive-mind/kit';
import { addWebCommands } from './commands.js';
import { removeConsole } from './stop.js';

export const webFeature: Feature = { log: 'web', purge: removeConsole, addCommands: addWebCommands };
