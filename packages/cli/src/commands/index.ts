import type { Command } from 'commander';
import { FEATURES } from '../features.js';
import { addBrowseCommands } from './browse.js';
import { addConfigCommands } from './config.js';
import { addExportCommand } from './export.js';
import { addForgetCommand } from './forget.js';
import { addMaintenanceCommand } from './maintenance.js';
import { addMcpCommands } from './mcp.js';
import { addOverviewCommand } from './overview.js';
import { addProjectCommands } from './project.js';
import { addRecallCommand } from './recall.js';
import { addRuleCommands } from './rules.js';
import { addSaveCommands } from './save.js';
import { addShowCommand } from './show.js';
import { addStatusCommands } from './status.js';

const EVERYDAY = 'setup recall remember rules sessions show why fix digest continue forget status'.split(' ');

export function addMemoryCommands(program: Command): Command {
  program.commandsGroup('Memory:');
  addOverviewCommand(program);
  addRecallCommand(program);
  addShowCommand(program);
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
  addStatusCommands(program);
  addConfigCommands(program);
  addMaintenanceCommand(program);
  leadWithEveryday(program);
  return program.helpCommand(true);
}

/** Help lists a group where its first command stands. */
function leadWithEveryday(program: Command): void {
  const all = program.commands as Command[];
  const everyday = EVERYDAY.flatMap(
    (name) => all.find((each) => each.name() === name)?.helpGroup('Everyday:') ?? [],
  );
  all.splice(0, all.length, ...new Set([...everyday, ...all]));
}
