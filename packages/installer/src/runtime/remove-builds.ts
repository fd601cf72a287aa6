import { randomUUID } from 'node:crypto';
import { renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { addonFile } from '@hive-mind/core';
import { errorCode, ifExists, isHeldOpen, listDir, onceReleased } from '@hive-mind/shim-core/internal';
import { type Finding, warning } from '../findings.js';

/** Windows cannot delete an addon that a process has loaded, this one included, but it can move it within a disk. */
function removeAddon(path: string): void {
  try {
    ifExists(() => rmSync(path));
  } catch (error) {
    if (!isHeldOpen(error)) throw error;
    renameSync(path, join(tmpdir(), `hive-mind-${randomUUID()}.node`));
  }
}

function removeEntry(path: string): Finding[] {
  try {
    removeAddon(join(path, addonFile()));
    onceReleased(() => rmSync(path, { recursive: true, force: true }));
    return [];
  } catch (error) {
    if (!isHeldOpen(error) && errorCode(error) !== 'EXDEV') throw error;
    return [
      warning(`Kept ${path}, since a running program uses it. It holds only code, and can be deleted later.`),
    ];
  }
}

/** Removes entries of a runtime's folder, by default all of them and the folder too. Gives what had to be kept. */
export function removeBuilds(home: string, entries = listDir(home)): Finding[] {
  const kept = entries.flatMap((entry) => removeEntry(join(home, entry)));
  if (listDir(home).length === 0) rmSync(home, { recursive: true, force: true });
  return kept;
}
