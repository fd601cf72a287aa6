import { existsSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';
import {
  earlierSelves,
  explainHook,
  findProject,
  type Hit,
  lookUp,
  matchingPassage,
  mergeAdvice,
  type SearchOptions,
} from '@hive-mind/core';
import {
  type CommonOptions,
  command,
  dateOrAge,
  localTime,
  nonEmpty,
  recordLines,
  report,
  table,
  wholeNumber,
  withMemory,
} from '@hive-mind/kit';
import {
  IMPORTANCE_LEVELS,
  PERSONAL,
  type Project,
  realPath,
  speakerOf,
} from '@hive-mind/shim-core/internal';
import { type Command, Option } from 'commander';
import { hitExplanation, hookExplanation } from '../explanation.js';
import { FEATURES } from '../features.js';

interface RecallOptions extends CommonOptions, SearchOptions {
  allProjects?: boolean;
  project?: string;
}

/** Edited files are stored relative to their checkout. A name that is not a path from here is taken as it is. */
function asStored(file: string, { checkout }: Project): string {
  const isPath = isAbsolute(file) || file.startsWith('.') || existsSync(file);
  const inCheckout = checkout && isPath ? relative(checkout, realPath(file)) : '..';
  return (inCheckout.startsWith('..') ? file : inCheckout).replaceAll(sep, '/');
}

function hitLines(hit: Hit, query: string, withProject: boolean, explain = false): string[] {
  const [heading, ...text] = recordLines(hit, { withProject, text: matchingPassage(hit, query) });
  const fate = [
    hit.replaces && `replaces ${hit.replaces}`,
    hit.replaced_by && `replaced by ${hit.replaced_by}`,
  ];
  return [[heading, ...fate].filter(Boolean).join('  '), ...text, ...(explain ? hitExplanation(hit) : [])];
}

function recall(query: string, options: RecallOptions): Promise<void> {
  return withMemory(FEATURES, (memory, here) => {
    const { allProjects = false, explain } = options;
    const project = options.project ? findProject(memory, options.project, here) : here;
    const views = allProjects ? memory.allViews() : memory.viewsOf(project, { linked: query.trim() !== '' });
    const hits = lookUp(views, project, query, {
      ...options,
      file: options.file && asStored(options.file, here),
    });
    const hook = explain
      ? explainHook(memory, project, query, { folder: options.project ? undefined : process.cwd() })
      : undefined;
    const earlier = project.key === here.key ? earlierSelves(memory, here) : [];
    report(options, { query, hits, hook, earlier_projects: earlier.length > 0 ? earlier : undefined }, () => {
      const nothing = allProjects
        ? 'Nothing found.'
        : `Nothing found in ${project.key}. --all-projects searches the others.`;
      const isForeign = (hit: Hit) => allProjects || ![project.key, PERSONAL].includes(hit.project);
      return [
        ...(hits.length > 0
          ? hits.flatMap((hit) => hitLines(hit, query, isForeign(hit), explain))
          : [nothing]),
        ...earlier.map(mergeAdvice),
        ...(hook ? hookExplanation(hook) : []),
      ];
    });
  });
}

const PARENT_FIELDS: Record<string, string> = {
  correction: 'corrects',
  failure: 'began in',
  fact: 'quotes',
  skill: 'quotes',
};

export function addRecallCommands(program: Command): void {
  command(program, 'recall-context [query...]', "search this project's memory, and your personal notes")
    .alias('recall')
    .option('--limit <n>', 'the most hits to show', wholeNumber(1000), 10)
    .option('--project <project>', 'search another project, by its name or folder')
    .addOption(new Option('--all-projects', 'search every project').conflicts('project'))
    .option('--since <when>', 'only from a date (2026-01-31) or an age (12h, 7d, 4w) on', dateOrAge)
    .option('--host <host>', 'only what was said in this host, such as codex', nonEmpty)
    .option('--file <path>', 'only turns that edited this file, or one in this folder', nonEmpty)
    .addOption(
      new Option('--importance <level>', 'only this level and those above it').choices(IMPORTANCE_LEVELS),
    )
    .option('--explain', 'show why each hit scored, and what the prompt hook would do')
    .action((words: string[], options: RecallOptions) => recall(words.join(' '), options));

  command(program, 'show <id>', 'print one memory in full').action((id: string, options: CommonOptions) =>
    withMemory(FEATURES, (memory) =>
      report(options, memory.require(id).record, (record) => {
        const fields = {
          id: record.id,
          date: localTime(record.created_at),
          from: `${speakerOf(record)}, in ${record.host}`,
          undone: record.undone && 'the conversation was rewound to before it',
          machine: record.machine,
          project: record.project,
          branch: record.branch,
          session: record.session_id,
          [PARENT_FIELDS[record.kind] ?? 'answers']: record.parent,
          quotation: record.labels?.quote,
          importance: `${record.importance}${record.pinned ? ', pinned' : ''}`,
        };
        const rows = [
          ...Object.entries(fields).flatMap(([name, value]) => (value ? [[name, value]] : [])),
          ...(record.files ?? []).map((file) => ['edited', file]),
          ...(record.commands ?? []).map((line) => ['ran', line]),
        ];
        return [...table(rows), '', record.content];
      }),
    ),
  );
}
