import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import {
  addConcepts,
  type Compiled,
  compileWiki,
  findProject,
  type GraphUpdate,
  type Memory,
  type Shelf,
  unlinkVault,
  updateGraph,
} from '@hive-mind/core';
import {
  type CommonOptions,
  command,
  count,
  dateOrAge,
  memories,
  nonEmpty,
  report,
  wholeNumber,
  withMemory,
} from '@hive-mind/kit';
import { expandHome } from '@hive-mind/shim-core/internal';
import { type Command, InvalidArgumentError, Option } from 'commander';

type Scope = CommonOptions & { project?: string; workspace?: string };
type CognifyFlags = Scope & { since?: number; limit?: number; fullRescan?: boolean };
type WikiFlags = Scope & { mode: string; concept?: string[]; obsidian?: string; unlink?: string };

function projectOf(memory: Memory, { project, workspace }: Scope) {
  const name = project ?? workspace;
  return name ? findProject(memory, name) : undefined;
}

function shelvesOf(memory: Memory, scope: Scope): Shelf[] {
  const project = projectOf(memory, scope);
  return project ? memory.shelvesFor(project, { personal: false }) : memory.allShelves();
}

function folder(value: string): string {
  const path = resolve(expandHome(nonEmpty(value)));
  if (statSync(path, { throwIfNoEntry: false })?.isFile())
    throw new InvalidArgumentError('It is a file, not a folder.');
  return path;
}

export function graphLine({
  framesScanned,
  framesPending,
  entitiesCreated,
  entitiesUpdated,
}: GraphUpdate): string {
  const rest = framesPending > 0 ? ` Still to read: ${memories(framesPending)}.` : '';
  return `Read ${memories(framesScanned)} into the graph: ${count(entitiesCreated, 'new entity', 'new entities')}, ${entitiesUpdated} updated.${rest}`;
}

export function wikiLines({
  pagesCreated,
  pagesUpdated,
  pagesUnchanged,
  pagesRemoved,
  folders,
  skipped,
}: Compiled): string[] {
  if (folders.length + skipped.length === 0) return ['There is no memory to make a wiki from yet.'];
  return [
    `Wiki: ${count(pagesCreated, 'new page')}, ${pagesUpdated} updated, ${pagesUnchanged} unchanged, ${pagesRemoved} removed.`,
    ...folders.map((path) => `  ${resolve(path, 'project.md')}`),
    ...skipped.map((path) => `Left alone, since it is yours, edited or out of reach: ${path}`),
  ];
}

function compile(flags: WikiFlags): Promise<void> {
  return withMemory((memory, here) => {
    if (flags.unlink) {
      const unscrubbed = unlinkVault(shelvesOf(memory, flags), flags.unlink);
      return report(flags, { unlinked: flags.unlink, unscrubbed }, () => [
        `Nothing more is exported to ${flags.unlink}.`,
        ...unscrubbed.map((path) => `Left there: ${path}`),
      ]);
    }
    const started = Date.now();
    addConcepts(memory, { source: 'cli', project: projectOf(memory, flags) ?? here }, flags.concept ?? []);
    const shelves = shelvesOf(memory, flags);
    updateGraph(shelves);
    const compiled = compileWiki(shelves, { full: flags.mode === 'full', vault: flags.obsidian });
    report(flags, { ...compiled, durationMs: Date.now() - started }, wikiLines);
  });
}

/** The hidden options are the names that other hive-mind clients send. */
const scoped = (program: Command, name: string, description: string) =>
  command(program, name, description)
    .option('--project <project>', 'only this project, by its name or folder', nonEmpty)
    .addOption(new Option('--workspace <project>').argParser(nonEmpty).hideHelp())
    .addOption(new Option('--all-workspaces').hideHelp());

export function addKnowledgeCommands(program: Command): void {
  scoped(program, 'cognify', 'find the files, symbols, packages, services and people in new memories')
    .option('--since <date>', 'only memories since a date or an age, such as 7d', dateOrAge)
    .option('--limit <n>', 'at most so many, newest first', wholeNumber(Number.MAX_SAFE_INTEGER))
    .option('--full-rescan', 'read every memory again')
    .action((flags: CognifyFlags) =>
      withMemory((memory) => {
        const { since, limit, fullRescan: rescan } = flags;
        report(flags, updateGraph(shelvesOf(memory, flags), { since, limit, rescan }), graphLine);
      }),
    );

  scoped(program, 'compile-wiki', "write each project's decisions and main subjects as linked Markdown")
    .addOption(
      new Option('--mode <mode>', 'full remakes every page')
        .choices(['incremental', 'full'])
        .default('incremental'),
    )
    .option(
      '--concept <topic>',
      'give a topic of this project a page; repeatable',
      (topic: string, topics: string[] = []) => [...topics, nonEmpty(topic)],
    )
    .option('--obsidian <folder>', 'export to an Obsidian vault too, now and from now on', folder)
    .addOption(
      new Option('--unlink <folder>', 'take the pages out of a vault, and stop exporting to it')
        .argParser(folder)
        .conflicts(['obsidian', 'concept']),
    )
    .action(compile);
}
