import type { Feature, LaunchableHost } from '@hive-mind/kit';
import { addHistoryCommands } from './commands.js';

/** It keeps nothing. */
export const historyFeature = (hosts: readonly LaunchableHost[]): Feature => ({
  addCommands: (program, features) => addHistoryCommands(program, features, hosts),
  loadTools: async () => (await import('./tools.js')).HISTORY_TOOLS,
});
