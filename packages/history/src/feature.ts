import type { Feature } from '@hive-mind/kit';
import { addHistoryCommands } from './commands.js';
import type { LaunchableHost } from './continue.js';

/** It keeps nothing. */
export const historyFeature = (hosts: readonly LaunchableHost[]): Feature => ({
  addCommands: (program, features) => addHistoryCommands(program, features, hosts),
  loadTools: async () => (await import('./tools.js')).HISTORY_TOOLS,
});
