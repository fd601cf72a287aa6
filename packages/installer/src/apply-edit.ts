import { readFileSync, rmdirSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { backupPath, type ConfigRecord, type InstallRecord } from '@hive-mind/core';
import { ifExists, listDir, PRIVATE_FILE_MODE } from '@hive-mind/shim-core/internal';
import type { Changes } from './changes.js';
import { sha256 } from './config/text-file.js';
import { type Finding, ok } from './findings.js';
import { saveRecord } from './runtime/deploy.js';
import type { Edit } from './sites/site.js';

/** Puts our part in a file, and records how to take it out. */
export function applyEdit(edit: Edit, dataDir: string, record: InstallRecord, changes: Changes): Finding[] {
  const { file, part, assumedCreated } = edit;
  const { text, created } = edit.add();
  const earlier = record.configs[file.path];
  if (text === file.text) {
    record.configs[file.path] = earlier ?? { written: '', created: assumedCreated };
    saveRecord(changes, dataDir, record);
    return [ok(`${file.path} has ${part} already.`)];
  }

  const original = edit.isOurs ? undefined : file.bytes;
  const backup =
    original &&
    backupPath(dataDir, record.name, basename(dirname(file.path)).replace(/^\./, ''), basename(file.path));
  if (backup && original) changes.write(backup, original, PRIVATE_FILE_MODE);

  const createdDir = changes.makeDir(dirname(file.target));
  let baseline: Omit<ConfigRecord, 'written'> = { backup, created: original ? [] : [[]], createdDir };
  if (edit.hasOurs) {
    // An upgrade. The first backup still restores the original only if the user has changed nothing since.
    const isUntouched = file.bytes && earlier?.written === sha256(file.bytes);
    baseline = { created: assumedCreated, ...earlier, backup: isUntouched ? earlier?.backup : undefined };
  }
  const bytes = file.encode(text);
  record.configs[file.path] = {
    ...baseline,
    created: [...baseline.created, ...created],
    written: sha256(bytes),
  };
  // The record goes first, so that even an install that is killed can be undone.
  saveRecord(changes, dataDir, record);
  changes.write(file.target, bytes, file.bytes ? undefined : PRIVATE_FILE_MODE);
  return [
    ...(backup ? [ok(`Backed up ${file.path} to ${backup}.`)] : []),
    ok(edit.isOurs ? `Wrote ${file.path}.` : `Added ${part} to ${file.path}.`),
  ];
}

/** Takes out an extra that the user no longer wants. */
export function withdrawEdit(edit: Edit, dataDir: string, record: InstallRecord, changes: Changes): Finding {
  const { [edit.file.path]: config, ...others } = record.configs;
  const finding = revertEdit(edit, config, changes);
  record.configs = others;
  saveRecord(changes, dataDir, record);
  changes.afterSuccess(() => removeCreatedDirs(edit, config?.createdDir));
  return finding;
}

export function revertEdit(edit: Edit, config: ConfigRecord | undefined, changes: Changes): Finding {
  const { file, part } = edit;
  file.assertWritable();
  const { backup, written, created = edit.assumedCreated } = config ?? {};
  const isUntouched = file.bytes && written === sha256(file.bytes);
  const original = backup && isUntouched && ifExists(() => readFileSync(backup));
  if (original) {
    changes.write(file.target, original);
    return ok(`Restored ${file.path} to its original bytes.`);
  }

  const text = edit.remove(created);
  const isOurFile = created.some((path) => path.length === 0);
  if (isOurFile && /^\s*(?:\{\s*\}\s*)?$/.test(text)) {
    changes.remove(file.target);
    return ok(`Removed ${file.path}, which held only ${part}.`);
  }
  changes.write(file.target, file.encode(text));
  return ok(`Removed ${part} from ${file.path}, and kept everything else.`);
}

/** The folders that we made for a file, as far as they are empty now. */
export function removeCreatedDirs({ file }: Edit, createdDir: string | undefined): void {
  for (
    let dir = dirname(file.target);
    createdDir && dir.startsWith(createdDir) && listDir(dir).length === 0;
    dir = dirname(dir)
  ) {
    ifExists(() => rmdirSync(dir));
  }
}
