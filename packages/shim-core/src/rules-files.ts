// A briefing written into a project, for a host that may not deliver ours. Each is listed, so that it can be taken back.
import { rmSync } from 'node:fs';
import { dataPath } from './data-dir.js';
import { FENCE_OPEN } from './fence.js';
import { appendPrivateLine, readIfExists, writePrivateFile } from './private-files.js';

const listPath = (dataDir: string) => dataPath(dataDir, 'runtime', 'hive-mind-rules-files.jsonl');

function listed(dataDir: string): string[] {
  const lines = readIfExists(listPath(dataDir))?.trim().split('\n') ?? [];
  return lines.map((line) => JSON.parse(line).path);
}

/** With no `text`, the file goes. One of that name that we did not write is left alone. */
export function updateRulesFile(dataDir: string, path: string, text: string | undefined): void {
  const isListed = listed(dataDir).includes(path);
  if (readIfExists(path)?.includes(FENCE_OPEN) === false) return;
  if (text === undefined) {
    if (isListed) rmSync(path, { force: true });
    return;
  }
  if (!isListed) appendPrivateLine(listPath(dataDir), { path });
  writePrivateFile(path, text);
}

/** The next session in each project writes its file afresh. */
export function removeRulesFiles(dataDir: string): void {
  for (const path of listed(dataDir)) updateRulesFile(dataDir, path, undefined);
  // The list names folders, which may be what is being forgotten.
  rmSync(listPath(dataDir), { force: true });
}
