import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { allRecords, allTombstones, findProject, type Memory } from '@hive-mind/core';
import { harvest, type ImportSummary, importExport, type Transcript } from '@hive-mind/harvest';
import { type CommonOptions, command, notAFolder, report, withMemory, withProgress } from '@hive-mind/kit';
import { PRIVATE_FILE_MODE } from '@hive-mind/shim-core/internal';
import type { Command } from 'commander';
import { summaryLines } from '../import-summary.js';
import { addHarvestCommand } from './harvest.js';

/** A write for each line would take longer than making it. */
const EXPORT_CHUNK_CHARS = 65_536;

export function harvestWithProgress(memory: Memory, transcripts: Transcript[]): Promise<ImportSummary> {
  const total = transcripts.reduce((sum, { bytes }) => sum + bytes, 0);
  return withProgress('Importing', total, (advance) => harvest(memory, transcripts, advance));
}

export function addTransferCommands(program: Command): void {
  addHarvestCommand(program);

  command(program, 'export', 'write every memory as JSON Lines')
    .option('--project <project>', 'only this project, by its name or folder')
    .option(
      '--tombstones',
      'add the ids of what was forgotten, so that the store which imports it keeps them out too',
    )
    .option('--out <file>', 'write to this file instead of stdout')
    .action((options: { project?: string; tombstones?: boolean; out?: string }) =>
      withMemory((memory) => {
        const project = options.project && findProject(memory, options.project);
        const shelves = project ? memory.shelvesFor(project, { personal: false }) : memory.allShelves();
        function* lines(): Generator<string> {
          let chunk = '';
          for (const rows of [options.tombstones ? allTombstones(memory) : [], allRecords(shelves)]) {
            for (const row of rows) {
              chunk += `${JSON.stringify(row)}\n`;
              if (chunk.length < EXPORT_CHUNK_CHARS) continue;
              yield chunk;
              chunk = '';
            }
          }
          yield chunk;
        }
        return pipeline(
          lines,
          options.out ? createWriteStream(options.out, { mode: PRIVATE_FILE_MODE }) : process.stdout,
        );
      }),
    );

  command(program, 'import', 'read what export wrote')
    .argument('<file>', 'JSON Lines', notAFolder)
    .action((file: string, options: CommonOptions) =>
      withMemory(async (memory) => {
        const summary = await importExport(memory, file);
        report(options, summary, summaryLines);
        if (summary.errors > 0) process.exitCode = 1;
      }),
    );
}
