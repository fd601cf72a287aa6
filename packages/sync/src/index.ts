export { offerRemoval } from './commands/projects.js';
export { ChangeLog } from './local/change-log.js';
export { isSyncOn } from './state.js';
export { backgroundSync } from './wake.js';
