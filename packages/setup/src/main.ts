import { addMemoryCommands } from '@hive-mind/cli';
import { dataDirFor, withChoiceFlags } from '@hive-mind/installer';
import { type CommonOptions, command, createProgram, report, runProgram } from '@hive-mind/kit';
import { resolveDataDir } from '@hive-mind/shim-core/internal';
import { addCompletionCommands } from './completions.js';
import { demoLines, runDemo } from './demo.js';
import { addHostCommands } from './host-commands.js';
import { HOSTS } from './hosts.js';
import { setup } from './setup.js';
import { addUpgradeCommand } from './upgrade/command.js';

const program = createProgram('hive-mind', 'One local memory for all of your coding agents.');

// Hooks that were installed for a custom data folder name it, and every command must work on that one.
program.hook('preAction', () => {
  process.env.HIVE_MIND_DATA_DIR ||=
    HOSTS.map((host) => dataDirFor(host)).find((dir) => dir !== resolveDataDir()) ?? resolveDataDir();
});

program.commandsGroup('Your agents:');
withChoiceFlags(
  command(program, 'setup', 'find your coding agents, install the hooks, and offer to import their history'),
)
  .option('-y, --yes', 'do not ask')
  .action(setup);
command(program, 'demo', 'show a decision reaching the next session, in a throwaway home').action(
  async (flags: CommonOptions) => report(flags, await runDemo(), demoLines),
);
addHostCommands(program);
addUpgradeCommand(program);
addMemoryCommands(program);

addCompletionCommands(program);

if (process.argv.length === 2) process.argv.push('overview');
void runProgram(program);
