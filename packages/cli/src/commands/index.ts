import type { Health } from '@hive-mind/core';
import type { Command } from 'commander';
import { FEATURES } from '../features.js';
import { addBrowseCommands } from './browse.js';
import { addConfigCommands } from './config.js';
import { addExportCommand } from './export.js';
import { addForgetCommand } from './forget.js';
import { addMaintenanceCommand } from './maintenance.js';
import { addMcpCommands } from './mcp.js';
import { addProjectCommands } from './project.js';
import { addRecallCommands } from './recall.js';
import { addRuleCommands } from './rules.js';
import { addSaveCommands } from './save.js';
import { addStatusCommands } from './status.js';

/** A program that knows the hosts passes an `inspect` that looks at their config too. */
export function addMemoryCommands(program: Command, inspect?: () => Health): Command {
  program.commandsGroup('Memory:');
  addRecallCommands(program);
  addSaveCommands(program);
  addRuleCommands(program);
  addBrowseCommands(program);
  addProjectCommands(program);
  addForgetCommand(program);
  addExportCommand(program);
  for (const feature of FEATURES) feature.addCommands?.(program, FEATURES);
  program.commandsGroup('Other ways in:');
  addMcpCommands(program);

  program.commandsGroup('Settings and upkeep:');
  addStatusCommands(program, inspect);
  addConfigCommands(program);
  addMaintenanceCommand(program);
  return program.helpCommand(true);
}
