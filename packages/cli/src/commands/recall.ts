import {
  earlierSelves,
  explainHook,
  findProject,
  fullSessionId,
  type Hit,
  lookUp,
  matchingSpan,
  mergeAdvice,
  type SearchOptions,
} from '@hive-mind/core';
import {
  asStored,
  type CommonOptions,
  command,
  dateOrAge,
  highlighted,
  nonEmpty,
  recordLines,
  report,
  style,
  wholeNumber,
  withMemory,
  wrapped,
} from '@hive-mind/kit';
import { IMPORTANCE_LEVELS, PERSONAL } from '@hive-mind/shim-core/internal';
import { type Command, Option } from 'commander';
import { hitExplanation, hookExplanation } from '../explanation.js';
import { FEATURES } from '../features.js';
import { nearSpelling } from '../near-spelling.js';

interface RecallOptions extends CommonOptions, SearchOptions {
  allProjects?: boolean;
  project?: string;
}

/** With its own lines, but for the empty ones. */
function passageOf({ content }: Hit, query: string): string {
  const { start, end } = matchingSpan(content, query);
  const lines = content
    .slice(start, end)
    .split('\n')
    .filter((line) => line.trim());
  return `${start > 0 ? '…' : ''}${lines.join('\n')}${end < content.length ? '…' : ''}`;
}

function hitLines(hit: Hit, query: string, withProject: boolean, explain = false): string[] {
  const [heading] = recordLines(hit, { withProject });
  const text = wrapped(highlighted(passageOf(hit, query), query), '  ');
  const fate = [
    hit.replaces && `replaces ${hit.replaces}`,
    hit.replaced_by && `replaced by ${hit.replaced_by}`,
  ];
  return [
    style.dim([heading, ...fate].filter(Boolean).join('  ')),
    ...text,
    ...(explain ? hitExplanation(hit) : []),
  ];
}

function recall(query: string, options: RecallOptions): Promise<void> {
  return withMemory(FEATURES, (memory, here) => {
    const { allProjects = false, explain } = options;
    const project = options.project ? findProject(memory, options.project, here) : here;
    const session = options.session && fullSessionId(memory, options.session);
    const views = allProjects ? memory.allViews() : memory.viewsOf(project, { linked: query.trim() !== '' });
    const hits = lookUp(views, project, query, {
      ...options,
      session,
      file: options.file && asStored(options.file, here),
    });
    const hook = explain
      ? explainHook(memory, project, query, { folder: options.project ? undefined : process.cwd() })
      : undefined;
    const earlier = project.key === here.key ? earlierSelves(memory, here) : [];
    const suggestion = hits.length === 0 ? nearSpelling(views, query) : undefined;
    report(
      options,
      { query, hits, hook, suggestion, earlier_projects: earlier.length > 0 ? earlier : undefined },
      () => {
        const nothing = allProjects
          ? 'Nothing found.'
          : `Nothing found in ${project.key}. --all-projects searches the others.`;
        const isForeign = (hit: Hit) => allProjects || ![project.key, PERSONAL].includes(hit.project);
        return [
          ...(hits.length > 0
            ? hits.flatMap((hit) => hitLines(hit, query, isForeign(hit), explain))
            : [nothing, ...(suggestion ? [`Did you mean "${suggestion}"?`] : [])]),
          ...earlier.map(mergeAdvice),
          ...(hook ? hookExplanation(hook) : []),
        ];
      },
    );
  });
}

export function addRecallCommand(program: Command): void {
  command(program, 'recall [query...]', "search this project's memory, and your personal notes")
    .aliases(['search', 'recall-context'])
    .option('--limit <n>', 'the most hits to show', wholeNumber(1000), 10)
    .option('--project <project>', 'search another project, by its name or folder')
    .addOption(new Option('--all-projects', 'search every project').conflicts('project'))
    .option('--since <when>', 'only from a date (2026-01-31) or an age (12h, 7d, 4w) on', dateOrAge)
    .option('--host <host>', 'only what was said in this host, such as codex', nonEmpty)
    .option('--session <id>', 'only what was said in this session', nonEmpty)
    .option('--file <path>', 'only turns that edited this file, or one in this folder', nonEmpty)
    .addOption(
      new Option('--importance <level>', 'only this level and those above it').choices(IMPORTANCE_LEVELS),
    )
    .option('--explain', 'show why each hit scored, and what the prompt hook would do')
    .action((words: string[], options: RecallOptions) => recall(words.join(' '), options));
}
