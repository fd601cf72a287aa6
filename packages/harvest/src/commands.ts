import { resolve } from 'node:path';
import { findProject, type Memory, type Upkeep } from '@hive-mind/core';
import {
  type CommonOptions,
  command,
  count,
  notAFolder,
  report,
  tell,
  UsageError,
  withMemory,
  withProgress,
} from '@hive-mind/kit';
import {
  expandHome,
  listedTriggers,
  PERSONAL,
  type Project,
  resolveDataDir,
} from '@hive-mind/shim-core/internal';
import { type Command, Option } from 'commander';
import { harvest, harvestRequested, importExport } from './harvest.js';
import type { Histories } from './history-source.js';
import { isUrl } from './request.js';
import { harvestLines, summaryLines } from './summary-lines.js';
import type { ImportSummary } from './tally.js';
import type { Transcript } from './transcripts.js';

interface HarvestOptions extends CommonOptions {
  source?: string;
  project?: string;
  personal?: boolean;
  dryRun?: boolean;
}

function destination(memory: Memory, here: Project, options: HarvestOptions): Project | undefined {
  if (options.personal) return { key: PERSONAL };
  return options.project === undefined ? undefined : findProject(memory, options.project, here);
}

async function run(
  memory: Memory,
  histories: Histories,
  here: Project,
  targets: string[],
  options: HarvestOptions,
): Promise<void> {
  const request = {
    targets: targets.map((target) => (isUrl(target) ? target : resolve(expandHome(target)))),
    sources: options.source === undefined ? undefined : [options.source],
    into: destination(memory, here, options),
    here,
  };
  const summary = await withProgress(options.dryRun ? 'Reading' : 'Importing', 0, (advance) =>
    harvestRequested(memory, histories, request, advance),
  ).catch((error: Error) => {
    // Only the reading thread knows the sources, and an error loses its class on the way from there.
    throw error.name === 'UsageError' ? new UsageError(error.message) : error;
  });
  if (summary.found + summary.errors === 0 && targets.length === 0)
    tell(`No history was found${options.source ? ` for ${options.source}` : ''}.`);
  if (summary.found > 0 || summary.failures.length === 0 || options.json)
    report(options, summary, harvestLines);
  for (const failure of summary.failures) tell(failure);
  if (summary.failures.length > 0) process.exitCode = 1;
}

export function harvestWithProgress(memory: Memory, transcripts: Transcript[]): Promise<ImportSummary> {
  const total = transcripts.reduce((sum, { bytes }) => sum + bytes, 0);
  return withProgress('Importing', total, (advance) => harvest(memory, transcripts, advance));
}

export function addHarvestCommands(
  program: Command,
  features: readonly Upkeep[],
  histories: Histories,
): void {
  program.commandsGroup('Memory:');
  command(
    program,
    'harvest-local [path...]',
    "import chat exports, documents, URLs or, with no path, your agents' history; a second run adds only what is new",
  )
    .alias('harvest')
    .option('--source <name>', 'only what this source recognises, such as codex or chatgpt')
    .option('--project <project>', 'put everything in this project, by its name or folder')
    .addOption(new Option('--personal', 'let every project recall it').conflicts('project'))
    .option('--dry-run', 'count what would be added, and write nothing')
    .action((targets: string[], options: HarvestOptions) =>
      withMemory(features, (memory, here) => run(memory, histories, here, targets, options), {
        readOnly: options.dryRun,
      }),
    );

  command(program, 'import', 'read what export wrote')
    .argument('<file>', 'JSON Lines', notAFolder)
    .action(async (file: string, options: CommonOptions) => {
      const triggers = () => listedTriggers(resolveDataDir()).length;
      const before = triggers();
      const summary = await withMemory(features, (memory) => importExport(memory, file));
      report(options, summary, summaryLines);
      if (triggers() > before)
        tell(
          `It brought ${count(triggers() - before, 'rule')} that can stop an action. \`rules\` shows which.`,
        );
      if (summary.errors > 0) process.exitCode = 1;
    });
}
