export { addMemoryCommands } from './commands/index.js';
export { harvestWithProgress } from './commands/transfer.js';
export { summaryLines } from './import-summary.js';
