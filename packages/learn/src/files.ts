import { rmdirSync, rmSync } from 'node:fs';
import { dataPath, ifExists, listDir } from '@hive-mind/shim-core/internal';

/** None of them holds any of a conversation. */
const LEARN_FILES = {
  spent: 'spent.jsonl',
  /** Why the last run stopped early, if it did. */
  stopped: 'stopped.json',
  /** There once set-up has asked. */
  offered: 'offered',
  due: 'due',
  runLock: 'run.lock',
  backgroundLock: 'background.lock',
} as const;

export const learnPath = (dataDir: string, file: keyof typeof LEARN_FILES): string =>
  dataPath(dataDir, 'learn', LEARN_FILES[file]);

export function removeLearnFiles(dataDir: string): void {
  const folder = dataPath(dataDir, 'learn');
  for (const name of Object.values(LEARN_FILES)) rmSync(dataPath(dataDir, 'learn', name), { force: true });
  if (listDir(folder).length === 0) ifExists(() => rmdirSync(folder));
}
