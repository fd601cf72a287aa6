import { existsSync } from 'node:fs';
import type { Ingested } from '@hive-mind/core';
import { mergedKey, resolveProject, type SealedFrame, type Settings } from '@hive-mind/shim-core/internal';

interface Counts {
  /** The sum of the other three. */
  found: number;
  added: number;
  duplicates: number;
  /** Left out on purpose. */
  skipped: number;
}

export interface ImportSummary extends Counts {
  /** Lines, conversations and files that could not be read. */
  errors: number;
  /** The first few of those, in words. */
  problems: string[];
  /** Why something that the user named held nothing to import. Each counts as an error too. */
  failures: string[];
  sources: (Counts & { source: string })[];
  /** How many were skipped, by reason. */
  reasons: Record<string, number>;
  /** How many files were not read, by reason. */
  ignored_files: Record<string, number>;
  /** Those that gained something. */
  projects: string[];
  /** Those of them whose folder now holds another project. */
  kept_apart: { project: string; folder: string }[];
  dry_run: boolean;
}

const noCounts = (): Counts => ({ found: 0, added: 0, duplicates: 0, skipped: 0 });

export class Tally {
  readonly summary: ImportSummary;
  private readonly projects = new Set<string>();

  constructor(
    private readonly settings: Settings,
    dryRun: boolean,
  ) {
    this.summary = {
      ...noCounts(),
      errors: 0,
      problems: [],
      failures: [],
      sources: [],
      reasons: {},
      ignored_files: {},
      projects: [],
      kept_apart: [],
      dry_run: dryRun,
    };
  }

  count({ source, metadata: { project, project_root } }: SealedFrame, outcome: Ingested['outcome']): void {
    if (outcome === 'removed') this.skip(source, 'forgotten, expired or said under pause');
    else if (outcome === 'outdated')
      this.skip(source, 'from an older copy of a document than another machine has');
    else this.add(source, outcome === 'added' ? 'added' : 'duplicates', 1);
    if (outcome !== 'added' || this.projects.has(project)) return;
    this.projects.add(project);
    this.summary.projects.push(project);
    const now = project_root && existsSync(project_root) ? resolveProject(project_root).key : project;
    if (mergedKey(this.settings, now) !== mergedKey(this.settings, project))
      this.summary.kept_apart.push({ project, folder: project_root ?? '' });
  }

  skip(source: string, reason: string, amount = 1): void {
    const { reasons } = this.summary;
    reasons[reason] = (reasons[reason] ?? 0) + amount;
    this.add(source, 'skipped', amount);
  }

  private add(source: string, column: keyof Counts, amount: number): void {
    const { summary } = this;
    let row = summary.sources.find((counts) => counts.source === source);
    if (!row) {
      row = { source, ...noCounts() };
      summary.sources.push(row);
    }
    for (const counts of [summary, row]) {
      counts.found += amount;
      counts[column] += amount;
    }
  }
}
