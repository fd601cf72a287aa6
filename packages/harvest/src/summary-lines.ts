import { count, memories, table } from '@hive-mind/kit';
import { quoteForShell } from '@hive-mind/shim-core/internal';
import type { ImportSummary } from './tally.js';

const PROJECTS_NAMED = 5;

const figure = (amount: number) => amount.toLocaleString('en');
const andMore = (amount: number) => (amount > 0 ? [`and ${figure(amount)} more`] : []);

function byReason(heading: string, counts: Record<string, number>, amount = figure): string[] {
  const rows = Object.entries(counts).sort(([, a], [, b]) => b - a);
  return rows.length > 0 ? [heading, ...table(rows.map(([reason, n]) => [`  ${amount(n)}`, reason]))] : [];
}

/** A failure is told apart, on stderr. */
function problemLines({ errors, problems, failures }: ImportSummary): string[] {
  const amount = errors - failures.length;
  const named = problems.filter((problem) => !failures.includes(problem));
  const lines = [...named, ...andMore(amount - named.length)];
  return amount > 0 ? [`Could not read ${figure(amount)}:`, ...lines.map((line) => `  ${line}`)] : [];
}

export function summaryLines(summary: ImportSummary): string[] {
  const { added, duplicates } = summary;
  return [
    summary.dry_run
      ? `Would add ${memories(added)}; ${figure(duplicates)} already known. Nothing was written.`
      : `Added ${memories(added)}; ${figure(duplicates)} already known.`,
    ...byReason(`Skipped ${figure(summary.skipped)}:`, summary.reasons),
    ...byReason('Not read:', summary.ignored_files, (files) => count(files, 'file')),
    ...problemLines(summary),
    ...summary.kept_apart.flatMap(({ project, folder }) => [
      `Some history may be of another repository than the one now in ${folder}, so it is kept apart. If they are the same, run:`,
      `  hive-mind project merge ${quoteForShell(project)} ${quoteForShell(folder)}`,
    ]),
  ];
}

function projectLines({ projects, dry_run }: ImportSummary): string[] {
  if (projects.length === 0) return [];
  const names = [...projects.slice(0, PROJECTS_NAMED), ...andMore(projects.length - PROJECTS_NAMED)];
  const into = ['', `Into ${projects.length === 1 ? 'the project' : 'the projects'} ${names.join(', ')}.`];
  const apart = projects.find((project) => project.startsWith('source:'));
  if (!apart || dry_run) return into;
  const name = quoteForShell(apart);
  return [
    ...into,
    'A project named after its source is apart from your others.',
    `  Search it:                         hive-mind recall <words> --project ${name}`,
    `  Share it with the current project: hive-mind project link ${name}`,
  ];
}

export function harvestLines(summary: ImportSummary): string[] {
  const rows = summary.sources.map(({ source, found, added, duplicates, skipped }) => [
    source,
    ...[found, added, duplicates, skipped].map(figure),
  ]);
  return [
    ...(rows.length > 0
      ? [...table([['Source', 'Found', 'Added', 'Duplicate', 'Skipped'], ...rows]), '']
      : []),
    ...summaryLines(summary),
    ...projectLines(summary),
  ];
}
