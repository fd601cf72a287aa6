import { closeSync, copyFileSync, existsSync, fsyncSync, openSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { dataPath, makePrivateDir, quoteForShell } from '@hive-mind/shim-core/internal';
import { builtCommand, IS_WINDOWS, type Sandbox } from '../testing/sandbox.js';
import { writeHistory } from './history.js';
import { metered, type Timed, type Usage } from './measure.js';

export const NODE = IS_WINDOWS ? 'node' : quoteForShell(process.execPath);
export const quoted = (path: string): string => (IS_WINDOWS ? `"${path}"` : quoteForShell(path));

export const storeIn = (dir: string): string => dataPath(join(dir, 'data'), 'store');

/** A run that is cut short leaves nothing that the next would take for whole. */
function makeWhole<Result>(path: string, make: (draft: string) => Result): Result {
  const draft = `${path}.draft`;
  rmSync(draft, { recursive: true, force: true });
  const result = make(draft);
  rmSync(path, { recursive: true, force: true });
  renameSync(draft, path);
  return result;
}

/** Harvests `dir/history` into a new data folder, `dir/data`. The history is written first if it is not there. */
export function buildStore(box: Sandbox, dir: string, messages: number): Timed & Usage {
  const history = join(dir, 'history');
  if (!existsSync(history)) {
    rmSync(join(dir, 'projects'), { recursive: true, force: true });
    makeWhole(history, (draft) => writeHistory(box, dir, draft, messages));
  }
  return makeWhole(join(dir, 'data'), (draft) => {
    const command = `${NODE} ${quoted(builtCommand('hive-mind-cli'))} harvest ${quoted(history)} --json`;
    const harvest = metered(box, command, { env: { HIVE_MIND_DATA_DIR: draft } });
    const { added } = harvest.ran.json;
    if (added < messages) throw new Error(`The store took ${added} of ${messages} messages.`);
    return harvest;
  });
}

/** Hooks write, so they get a copy. It is flushed now, or the first of them to commit would pay for that. */
export function copyStore(dir: string, box: Sandbox): void {
  const copy = dataPath(box.dataDir, 'store');
  makePrivateDir(box.dataDir);
  copyFileSync(storeIn(dir), copy);
  const fd = openSync(copy, 'r+');
  fsyncSync(fd);
  closeSync(fd);
}
