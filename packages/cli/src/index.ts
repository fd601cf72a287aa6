export { addMemoryCommands } from './commands/index.js';
export { FEATURES } from './features.js';
