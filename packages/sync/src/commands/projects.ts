import { type DataFolder, type Upkeep, UserError } from '@hive-mind/core';
import {
  type CommonOptions,
  command,
  confirm,
  dataFolder,
  memories,
  report,
  tell,
  UsageError,
} from '@hive-mind/kit';
import { resolveProject } from '@hive-mind/shim-core/internal';
import type { Command } from 'commander';
import { choose, describeScope, findLeftovers, removeFromServer } from '../projects.js';
import { isSyncOn } from '../state.js';
import { scopeLines } from './lines.js';

interface Removal {
  deleted: number;
  left_on_server: string[];
}

/** After something has been left out of sync: says what the server still has of it, and asks if it can. */
export async function offerRemoval(folder: DataFolder, named: string[] = []): Promise<Removal> {
  const removal: Removal = { deleted: 0, left_on_server: [] };
  if (!isSyncOn(folder.dataDir)) return removal;
  try {
    for (const { project, frames } of await findLeftovers(folder, named)) {
      tell(`The sync server still has ${memories(frames)} of ${project}.`);
      if (await confirm('Remove them from it? Each machine keeps its own copy.')) {
        removal.deleted += await removeFromServer(folder, [project], tell);
      } else {
        removal.left_on_server.push(project);
        tell(`\`sync exclude ${project} --delete\` removes them.`);
      }
    }
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    tell(`${error.message}\nThe sync server may still have what was left out. \`sync status\` will say.`);
  }
  return removal;
}

async function showScope(folder: DataFolder, options: CommonOptions, removal?: Removal): Promise<void> {
  const projects = await describeScope(folder);
  report(options, { projects, ...removal }, () => [
    ...scopeLines(projects),
    ...(removal?.deleted ? [`Removed ${memories(removal.deleted)} from the server.`] : []),
  ]);
}

export function addSyncProjectCommands(sync: Command, features: readonly Upkeep[]): void {
  const folder = () => dataFolder(features);
  const record = (choice: Parameters<typeof choose>[1], names: string[]) =>
    choose(folder(), choice, names, resolveProject(process.cwd()));

  command(sync, 'projects', 'list the projects that leave this machine, and those that stay').action(
    (options: CommonOptions) => showScope(folder(), options),
  );

  command(sync, 'include <project...>', 'sync a project that has no remote, or that was excluded').action(
    async (names: string[], options: CommonOptions) => {
      await record('include', names);
      await showScope(folder(), options);
    },
  );

  command(
    sync,
    'exclude <project...>',
    'neither send nor receive a project; "personal" names your personal notes',
  )
    .option('--delete', 'also remove it from the server; each machine keeps its own copy')
    .action(async (names: string[], options: CommonOptions & { delete?: boolean }) => {
      const keys = await record('exclude', names);
      const removal = options.delete
        ? { deleted: await removeFromServer(folder(), keys, tell), left_on_server: [] }
        : await offerRemoval(folder(), keys);
      await showScope(folder(), options, removal);
    });

  command(sync, 'only [project...]', 'sync these projects and no others, now or later')
    .option('--undo', 'go back to personal notes and every project with a remote')
    .action(async (names: string[], options: CommonOptions & { undo?: boolean }) => {
      if (Boolean(options.undo) === names.length > 0) throw new UsageError('Give either projects or --undo.');
      await record('only', names);
      await showScope(folder(), options, options.undo ? undefined : await offerRemoval(folder()));
    });
}
