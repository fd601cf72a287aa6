import { resolve } from 'node:path';
import { type Memory, nameProject } from '@hive-mind/core';
import { harvestRequested, isUrl } from '@hive-mind/harvest';
import {
  type CommonOptions,
  command,
  report,
  tell,
  UsageError,
  withMemory,
  withProgress,
} from '@hive-mind/kit';
import { expandHome, PERSONAL, type Project } from '@hive-mind/shim-core/internal';
import { type Command, Option } from 'commander';
import { harvestLines } from '../import-summary.js';

interface HarvestOptions extends CommonOptions {
  source?: string;
  project?: string;
  personal?: boolean;
  dryRun?: boolean;
}

function destination(memory: Memory, here: Project, options: HarvestOptions): Project | undefined {
  if (options.personal) return { key: PERSONAL };
  return options.project === undefined ? undefined : nameProject(memory, options.project, here);
}

async function run(memory: Memory, here: Project, targets: string[], options: HarvestOptions): Promise<void> {
  const request = {
    targets: targets.map((target) => (isUrl(target) ? target : resolve(expandHome(target)))),
    sources: options.source === undefined ? undefined : [options.source],
    into: destination(memory, here, options),
    here,
  };
  const summary = await withProgress(options.dryRun ? 'Reading' : 'Importing', 0, (advance) =>
    harvestRequested(memory, request, advance),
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

export function addHarvestCommand(program: Command): void {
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
      withMemory((memory, here) => run(memory, here, targets, options), { readOnly: options.dryRun }),
    );
}
