import {
  findProject,
  linkedKeys,
  linkProjects,
  type Memory,
  projectAt,
  unlinkProjects,
} from '@hive-mind/core';
import {
  type CommonOptions,
  command,
  count,
  localTime,
  memories,
  nonEmpty,
  report,
  table,
  tell,
  withMemory,
} from '@hive-mind/kit';
import { mergedKey, type Project } from '@hive-mind/shim-core/internal';
import { type Command, Option } from 'commander';
import { FEATURES } from '../features.js';
import { type Isolated, isolateProject, undoIsolation } from '../projects/isolate.js';
import { type Merged, mergeProjects } from '../projects/merge.js';
import { describeProjects, type ProjectOverview } from '../projects/overview.js';

type ProjectOptions = CommonOptions & { project?: string };

/** A folder means the project that is there today, though its memory may still be under an old remote. */
function chosen(memory: Memory, name: string | undefined, here: Project): Project {
  return name === undefined ? here : (projectAt(name) ?? findProject(memory, name, here));
}

function listLines(projects: ProjectOverview[]): string[] {
  if (projects.length === 0) return ['No projects yet. `harvest` imports earlier sessions.'];
  const rows = projects.map((p) => [
    p.project,
    p.frames,
    p.sessions,
    localTime(p.last_at),
    p.isolated ? p.store : 'global',
    p.links.join(', '),
  ]);
  return table([['PROJECT', 'MEMORIES', 'SESSIONS', 'LAST', 'STORE', 'LINKS'], ...rows]);
}

function list(options: CommonOptions): Promise<void> {
  return withMemory(FEATURES, (memory) =>
    report(options, { projects: describeProjects(memory) }, ({ projects }) => listLines(projects)),
  );
}

export function mergeLines({ from, into, store, moved, duplicates, forgotten, hosts }: Merged): string[] {
  const lines = [
    `Merged ${from} into ${into}. What arrives under the old name goes there too.`,
    moved > 0 && `Moved ${memories(moved)} to ${store}.`,
    duplicates > 0 && `Kept one copy of ${count(duplicates, 'note')} that both held.`,
    forgotten > 0 && `Erased ${count(forgotten, 'note')} that you had forgotten in the other project.`,
    hosts && `"project_hosts" limits all of it to: ${hosts.join(', ') || 'no host'}.`,
  ];
  return lines.filter((line) => typeof line === 'string');
}

function isolateLine({ project, store, moved }: Isolated): string {
  return `${project} keeps its memory in ${store}. ${moved > 0 ? `Moved ${memories(moved)} there.` : 'There was nothing to move.'}`;
}

export function warnOfCopies({ unscrubbed }: { unscrubbed: string[] }): void {
  if (unscrubbed.length === 0) return;
  tell(
    `These files may still hold a copy. Delete a backup; for a store, close what is reading it and run \`maintenance\`.\n${unscrubbed.join('\n')}`,
  );
}

export function addProjectCommands(program: Command): void {
  const listing = 'list the projects that have memory, with their stores and links';
  command(program, 'projects', listing).action(list);
  const parent = program.command('project').description('merge, link or isolate projects');
  command(parent, 'list', listing, { isDefault: true }).action(list);

  command(parent, 'merge', "make an old project's memory another's, as after a remote is renamed")
    .argument('<from>', 'the old project, by its name or folder', nonEmpty)
    .argument('[into]', 'the project that takes it; by default this one', nonEmpty)
    .action((from: string, into: string | undefined, options: CommonOptions) =>
      withMemory(FEATURES, (memory, here) => {
        const merged = mergeProjects(memory, findProject(memory, from, here), chosen(memory, into, here));
        report(options, merged, mergeLines);
        warnOfCopies(merged);
      }),
    );

  const subcommand = (name: string, description: string) =>
    command(parent, name, description).option('--project <project>', 'in place of this one', nonEmpty);

  for (const [name, description, change, done] of [
    ['link', "let two projects recall each other's memory", linkProjects, 'now'],
    ['unlink', 'undo link', unlinkProjects, 'no longer'],
  ] as const) {
    subcommand(name, description)
      .argument('<other>', 'the other project, by its name or folder', nonEmpty)
      .action((typed: string, options: ProjectOptions) =>
        withMemory(FEATURES, (memory, here) => {
          const [one, other] = [chosen(memory, options.project, here), chosen(memory, typed, here)];
          change(memory, one, other);
          const project = mergedKey(memory.settings, one.key);
          report(
            options,
            { project, links: linkedKeys(memory.settings, project) },
            () => `${project} and ${other.key} ${done} recall each other's memory.`,
          );
        }),
      );
  }

  subcommand('isolate', "move this project's memory to a store in its own folder")
    .option('--undo', 'move it back to the global store')
    .addOption(new Option('--adopt', 'trust a store that is in the folder already').conflicts('undo'))
    .action((options: ProjectOptions & { undo?: boolean; adopt?: boolean }) =>
      withMemory(FEATURES, (memory, here) => {
        const project = chosen(memory, options.project, here);
        const result = options.undo
          ? undoIsolation(memory, project)
          : isolateProject(memory, project, options);
        report(options, result, isolateLine);
        warnOfCopies(result);
      }),
    );
}
