export { addMemoryCommands } from './commands/index.js';
export { mergeLines, warnOfCopies } from './commands/project.js';
export { reviewRules } from './commands/rules-review.js';
export { FEATURES } from './features.js';
export { HISTORIES, HOOKED_HOSTS, HOST_PROFILES } from './hosts.js';
export { MCP_HOSTS } from './mcp-hosts.js';
export { isolateProject, undoIsolation } from './projects/isolate.js';
export { mergeProjects } from './projects/merge.js';
