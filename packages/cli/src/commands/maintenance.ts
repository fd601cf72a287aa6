import { type MaintenanceReport, type MaintenanceSteps, maintain, openMemory } from '@hive-mind/core';
import { type CommonOptions, command, count, dataFolder, memories, report, tell } from '@hive-mind/kit';
import {
  type Compiled,
  compileWiki,
  type GraphUpdate,
  graphLine,
  updateGraph,
  wikiLines,
} from '@hive-mind/knowledge';
import { USER } from '@hive-mind/shim-core/internal';
import type { Command } from 'commander';
import { FEATURES } from '../features.js';

type Steps = MaintenanceSteps & { cognify?: boolean; wiki?: boolean };
type Result = MaintenanceReport & { cognify?: GraphUpdate; wiki?: Compiled };

function reportLines(result: Result): string[] {
  const { damage, repaired, lost = [], merged, expired, reindexed, cognify, wiki, unscrubbed = [] } = result;
  const lines = [
    ...(repaired ?? []).map(
      ({ recovered, backup }) =>
        `Started a new store with the ${memories(recovered)} that could be read. The damaged one is at ${backup}; \`harvest\` brings back what the hosts still have.`,
    ),
    ...(repaired ?? []).flatMap(({ vaults }) =>
      vaults.map((path) => `Forget cannot reach ${path} until you export to it again.`),
    ),
    ...lost.map(
      (path) =>
        `${path} was lost, and has been begun again. \`harvest\` brings back what the hosts still have.`,
    ),
    damage &&
      (damage.length === 0
        ? 'The integrity check passed.'
        : ['Damage was found. `maintenance --repair` mends it.', ...damage].join('\n  ')),
    merged !== undefined && `Compaction removed ${count(merged, 'unanswered prompt')}.`,
    expired !== undefined && `Retention removed ${memories(expired)}.`,
    reindexed !== undefined && `Indexed ${memories(reindexed)} afresh.`,
    cognify && graphLine(cognify),
    ...(wiki ? wikiLines(wiki) : []),
    ...unscrubbed.map((path) => `This may still quote a memory that was removed: ${path}`),
  ];
  return lines.filter((line) => typeof line === 'string');
}

export function addMaintenanceCommand(program: Command): void {
  command(program, 'maintenance', 'check, compact and apply retention; or only the steps named')
    .option('--check', "check the stores' integrity")
    .option('--compact', 'remove prompts over 30 days old that were never answered')
    .option('--retention', 'remove what is older than the retention_days setting')
    .option('--reindex', 'rebuild the search index')
    .option('--cognify', 'read new memories into the graph')
    .option('--wiki', 'bring the graph, the wiki and exported vaults up to date')
    .option('--repair', 'replace a damaged store with what can be read from it, keeping a copy')
    .action((options: CommonOptions & Steps) => {
      const { check, compact, retention, reindex, repair, cognify, wiki } = options;
      const isAnyNamed = check || compact || retention || reindex || repair || cognify || wiki;
      const memory = openMemory(dataFolder(FEATURES), USER, { notify: tell });
      try {
        const result: Result = maintain(
          memory,
          isAnyNamed ? options : { check: true, compact: true, retention: true },
        );
        if (result.ok && (cognify || wiki)) result.cognify = updateGraph(memory.allViews());
        if (result.ok && wiki) result.wiki = compileWiki(memory, memory.allViews());
        report(options, result, reportLines);
        if (!result.ok) process.exitCode = 1;
      } finally {
        memory.close();
      }
    });
}
