import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { allRecords, allTombstones, findProject } from '@hive-mind/core';
import { command, withMemory } from '@hive-mind/kit';
import { PRIVATE_FILE_MODE } from '@hive-mind/shim-core/internal';
import type { Command } from 'commander';
import { FEATURES } from '../features.js';

/** A write for each line would take longer than making it. */
const EXPORT_CHUNK_CHARS = 65_536;

export function addExportCommand(program: Command): void {
  command(program, 'export', 'write every memory as JSON Lines')
    .option('--project <project>', 'only this project, by its name or folder')
    .option(
      '--tombstones',
      'add the ids of what was forgotten, so that the store which imports it keeps them out too',
    )
    .option('--out <file>', 'write to this file instead of stdout')
    .action((options: { project?: string; tombstones?: boolean; out?: string }) =>
      withMemory(FEATURES, (memory, here) => {
        const project = options.project && findProject(memory, options.project, here);
        const views = project ? memory.viewsOf(project, { personal: false }) : memory.allViews();
        function* lines(): Generator<string> {
          let chunk = '';
          for (const rows of [options.tombstones ? allTombstones(memory) : [], allRecords(views)]) {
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
}
