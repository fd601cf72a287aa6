export { offerRemoval } from './commands/projects.js';
export { ChangeLog } from './local/change-log.js';
export { localCopies } from './local/copies.js';
export { Scope } from './scope.js';
export { isSyncOn } from './state.js';
export { backgroundSync } from './wake.js';
