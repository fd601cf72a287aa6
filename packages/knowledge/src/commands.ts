import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { findProject, type Memory, type Upkeep, type View } from '@hive-mind/core';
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
import { expandHome, SAVED_BY_USER } from '@hive-mind/shim-core/internal';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { addConcepts } from './graph/edit.js';
import { type GraphUpdate, updateGraph } from './graph/update.js';
import { type Compiled, compileWiki, unlinkVault } from './wiki/compile.js';

type Scope = CommonOptions & { project?: string };
type CognifyFlags = Scope & { since?: number; limit?: number; fullRescan?: boolean };
type WikiFlags = Scope & { mode: string; concept?: string[]; obsidian?: string; unlink?: string };

const projectOf = (memory: Memory, { project }: Scope) =>
  project ? findProject(memory, project) : undefined;

function viewsOf(memory: Memory, scope: Scope): View[] {
  const project = projectOf(memory, scope);
  return project ? memory.viewsOf(project, { personal: false }) : memory.allViews();
}

function folder(value: string): string {
  const path = resolve(expandHome(nonEmpty(value)));
  if (statSync(path, { throwIfNoEntry: false })?.isFile())
    throw new InvalidArgumentError('It is a file, not a folder.');
  return path;
}

export function graphLine(update: GraphUpdate): string {
  const { framesScanned, framesPending, entitiesCreated, entitiesUpdated } = update;
  const rest = framesPending > 0 ? ` Still to read: ${memories(framesPending)}.` : '';
  return `Read ${memories(framesScanned)} into the graph: ${count(entitiesCreated, 'new entity', 'new entities')}, ${entitiesUpdated} updated.${rest}`;
}

export function wikiLines(compiled: Compiled): string[] {
  const { pagesCreated, pagesUpdated, pagesUnchanged, pagesRemoved, folders, skipped } = compiled;
  if (folders.length + skipped.length === 0) return ['There is no memory to make a wiki from yet.'];
  return [
    `Wiki: ${count(pagesCreated, 'new page')}, ${pagesUpdated} updated, ${pagesUnchanged} unchanged, ${pagesRemoved} removed.`,
    ...folders.map((path) => `  ${resolve(path, 'project.md')}`),
    ...skipped.map((path) => `Left alone, since it is yours, edited or out of reach: ${path}`),
  ];
}

function compile(features: readonly Upkeep[], flags: WikiFlags): Promise<void> {
  return withMemory(features, (memory, here) => {
    if (flags.unlink) {
      const unscrubbed = unlinkVault(viewsOf(memory, flags), flags.unlink);
      return report(flags, { unlinked: flags.unlink, unscrubbed }, () => [
        `Nothing more is exported to ${flags.unlink}.`,
        ...unscrubbed.map((path) => `Left there: ${path}`),
      ]);
    }
    const started = Date.now();
    const project = projectOf(memory, flags) ?? here;
    addConcepts(memory, { ...SAVED_BY_USER, source: 'cli', project }, flags.concept ?? []);
    const views = viewsOf(memory, flags);
    updateGraph(views);
    const compiled = compileWiki(memory, views, { full: flags.mode === 'full', vault: flags.obsidian });
    report(flags, { ...compiled, durationMs: Date.now() - started }, wikiLines);
  });
}

const scoped = (program: Command, name: string, description: string) =>
  command(program, name, description).option(
    '--project <project>',
    'only this project, by its name or folder',
    nonEmpty,
  );

export function addKnowledgeCommands(program: Command, features: readonly Upkeep[]): void {
  program.commandsGroup('Memory:');
  scoped(program, 'cognify', 'find the files, symbols, packages, services and people in new memories')
    .option('--since <date>', 'only memories since a date or an age, such as 7d', dateOrAge)
    .option('--limit <n>', 'at most so many, newest first', wholeNumber(Number.MAX_SAFE_INTEGER))
    .option('--full-rescan', 'read every memory again')
    .action((flags: CognifyFlags) =>
      withMemory(features, (memory) => {
        const { since, limit, fullRescan: rescan } = flags;
        report(flags, updateGraph(viewsOf(memory, flags), { since, limit, rescan }), graphLine);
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
    .action((flags: WikiFlags) => compile(features, flags));
}
