import { createProgram, runProgram } from '@hive-mind/kit';
import { addMemoryCommands } from './commands/index.js';

void runProgram(
  addMemoryCommands(
    createProgram('hive-mind-cli', 'Search, inspect and manage the memory of your coding agents.'),
  ),
);
