import { statSync } from 'node:fs';
import type { Memory } from '@hive-mind/core';
import type { Project } from '@hive-mind/shim-core/internal';
import type { Batch } from './batches.js';
import type { Outline } from './find.js';
import type { Histories } from './history-source.js';
import { Importer } from './importer.js';
import { recordHarvest, recordImport } from './marks.js';
import { keptOut } from './memory-files/kept-out.js';
import { readAhead, readRequested } from './read-ahead.js';
import type { HarvestRequest } from './request.js';
import type { ImportSummary } from './tally.js';
import { lastWritten, refOf, type Transcript, type TranscriptRef } from './transcripts.js';

async function importAll(
  memory: Memory,
  batches: AsyncIterable<Batch>,
  onBatch?: (batch: Batch) => void,
): Promise<ImportSummary> {
  const importer = new Importer(memory);
  for await (const batch of batches) {
    importer.take(batch);
    onBatch?.(batch);
  }
  return importer.finish();
}

function leaveMarks(memory: Memory, transcripts: TranscriptRef[], summary: ImportSummary): void {
  if (summary.dry_run) return;
  for (const host of new Set(transcripts.map((transcript) => transcript.host)))
    recordHarvest(memory, host, lastWritten(transcripts.filter((transcript) => transcript.host === host)));
  for (const counts of summary.sources) recordImport(memory, counts.source, counts);
}

/** Imports what the transcripts hold and the store does not. `onBytes` hears of progress. */
export async function harvest(
  memory: Memory,
  transcripts: Transcript[],
  onBytes?: (count: number) => void,
): Promise<ImportSummary> {
  const histories = [...new Set(transcripts.map(({ source }) => source))];
  const job = { settings: memory.settings, histories, transcripts: transcripts.map(refOf) };
  const total = transcripts.reduce((sum, transcript) => sum + transcript.bytes, 0);
  const summary = await importAll(memory, readAhead(job, total), ({ bytes }) => onBytes?.(bytes));
  leaveMarks(memory, job.transcripts, summary);
  return summary;
}

const outlineIn = ({ finds }: Batch): Outline | undefined => finds.find((find) => find.kind === 'plan');

/** Works out what each target is, and imports it. A read-only memory makes it a dry run. */
export async function harvestRequested(
  memory: Memory,
  histories: Histories,
  request: HarvestRequest,
  onBytes?: (count: number, total: number) => void,
): Promise<ImportSummary> {
  let outline: Outline | undefined;
  const summary = await importAll(
    memory,
    readRequested({
      settings: memory.settings,
      histories,
      request,
      privateHashes: keptOut(memory, 'private-words'),
    }),
    (batch) => {
      outline ??= outlineIn(batch);
      onBytes?.(batch.bytes, outline?.bytes ?? 0);
    },
  );
  leaveMarks(memory, outline?.transcripts ?? [], summary);
  return summary;
}

/** Every source, and how many files of it this machine has. */
export async function listSources(
  { settings }: Memory,
  histories: Histories,
  here: Project,
): Promise<Outline['sources']> {
  for await (const batch of readRequested({ settings, histories, request: { targets: [], here } }))
    return outlineIn(batch)?.sources ?? [];
  return [];
}

/** Reads what `export` wrote. Frames keep their ids, and pass redaction, exclusions and tombstones again. */
export function importExport(memory: Memory, path: string): Promise<ImportSummary> {
  return importAll(memory, readAhead({ exportPath: path }, statSync(path).size));
}
